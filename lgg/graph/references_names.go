package graph

import (
	"regexp"
	"strings"
)

// A hint is what a column's name says of its values.
type hint struct {
	names  bool // They name another row, as a parent does.
	person bool // They name another person, as a manager does, and never a kind of thing.
	coded  bool // They are ids, names or addresses.
}

var (
	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[^\pL]+`)
	codeWords = regexp.MustCompile(`( ?(e ?mail( address)?|login|(full |user ?)?name|number|uu?id|id)|` +
		`(^| )(no|nr|key|code|ref))$`)
	idWords     = regexp.MustCompile(`(^| )(e ?mail( address)?|login|(full |user ?)name|[ug]?uid|id|key)$`)
	personWords = regexp.MustCompile(`(^| )(manager|mgr|boss|supervisor|superior|mentor|coach|advis[eo]r|spouse|` +
		`husband|wife|mother|father|guardian|approver|reviewer|assignee|buddy|friend|inviter|doctor|teacher|` +
		`guarantor|team ?lead(er)?|(reports|assigned|married) ?to|(referred|invited|managed|created|approved|` +
		`reviewed|supervised|recruited|updated|modified|added|owned|sponsored|introduced|hired|handled) ?by)` +
		`( (user|employee|emp|member|person|staff))?$`)
	nodeWords = regexp.MustCompile(`(^| )(parent|partner|referr?er|sponsor|owner|leader|successor|` +
		`predecessor|(reply|replies|belongs) ?to)( (user|employee|emp|member|person|staff|node))?$`)
)

func wordsOf(column string) string {
	return strings.ToLower(strings.TrimSpace(wordBreak.ReplaceAllString(column, "$1 $2")))
}

// stemOf returns the words of a column's name, less any last that only says that it holds ids or names.
func stemOf(column string) string { return codeWords.ReplaceAllString(wordsOf(column), "") }

// IsCalledLikeIDs reports whether a column's name says that it holds ids, names or addresses, as user_id and email
// do, and whether it says that those are of other people, as manager and referred_by do. It reads no row.
func IsCalledLikeIDs(column string) (ids, ofPeople bool) {
	h := hintOf(column)
	return idWords.MatchString(wordsOf(column)), h.person || h.names && h.coded
}

func hintOf(column string) hint {
	words, stem := wordsOf(column), stemOf(column)
	person := personWords.MatchString(stem)
	names := person || nodeWords.MatchString(stem)
	isWord := stem == "" || strings.HasPrefix(words[len(stem):], " ") // The id of managerid counts, but not of paid.
	return hint{names: names, person: person, coded: stem != words && (names || isWord)}
}
