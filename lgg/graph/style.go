package graph

import "github.com/lgg-go/lggbench/lgg/table"

// A FileStyle is how a table's file is spelled, beyond its separator and its columns' notations. It holds
// no value of any row, and no computation depends on it. The zero value is UTF-8 with quotation marks where needed.
type FileStyle struct {
	Encoding      string `json:"encoding,omitempty"` // As browsers name it. The default is UTF-8.
	ByteOrderMark bool   `json:"byte_order_mark,omitempty"`
	CRLF          bool   `json:"crlf,omitempty"`
	Spaces        bool   `json:"spaces,omitempty"` // They part the columns, where the Separator says tabs.
	// Decimal is the mark of all its numbers, if a reader may have to be told.
	Decimal string `json:"decimal,omitempty"`

	Headless     bool `json:"headless,omitempty"` // Of a node table.
	QuotedHeader bool `json:"quoted_header,omitempty"`
	RowNames     bool `json:"row_names,omitempty"` // The header has no cell for the first column, as in R.

	Cells map[string]CellStyle `json:"cells,omitempty"` // By the names of the columns.
}

// A CellStyle is how one column of a file is spelled.
type CellStyle struct {
	Heading *string `json:"heading,omitempty"` // What the header has, if that is not the column's name.
	Quoted  bool    `json:"quoted,omitempty"`  // Every value is in quotation marks.

	Missing       string `json:"missing,omitempty"` // The mark for no value, such as NA.
	QuotedMissing bool   `json:"quoted_missing,omitempty"`

	Numbers *table.Notation `json:"numbers,omitempty"` // Of a column that has no notation of its own.
	// Zone is one of the tz database, such as Europe/Berlin, in whose summer and winter time the times are written.
	Zone string `json:"zone,omitempty"`
	// BarePhones says that a phone number may start with + and have no apostrophe to hide that from a spreadsheet.
	BarePhones bool `json:"bare_phones,omitempty"`

	// Parquet is a type that lgg would not choose: string, int8, int16, int32, float, timestamp[ms], timestamp[ns],
	// or one such as decimal(12,2).
	Parquet string `json:"parquet,omitempty"`
}
