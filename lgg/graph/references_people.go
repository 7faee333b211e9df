package graph

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lgg-go/lggbench/lgg/table"
)

// NamesPeople reports whether a column names people, whether or not they are nodes. It does if it holds e-mail
// addresses or phone numbers, if it is called manager_id or the like, or if it is called manager and holds full names.
//
// Unless it is declared public, it also does if it is called surgeon, seen_by or the like and holds names, or if many
// of its values have a title or a common given name and it is not called after a place, a product or a firm.
func NamesPeople(c table.Column) bool {
	r := hintOf(c.Name)
	switch c = c.AsIntegers(); {
	case !canName(c):
		return false
	case r.person && r.coded, c.HoldsEmails(), c.HoldsPhones():
		return true
	}
	values, stem := firstWords(c), stemOf(c.Name)
	if r.person && shareOf(values, fullName.MatchString) > 0.5 {
		return true
	}
	if c.Known != nil && c.Known.Public {
		return false
	}
	const manyKinds = 8 // Fewer may be answers or grades, as under "nurse" yes and no are.
	switch isAgent := agentWords.MatchString(stem); {
	case r.person || tradeWords.MatchString(stem):
		return r.coded || len(values) >= manyKinds || shareOf(values, isFullName) > 0.5 ||
			shareOf(values, isGivenName) > 0.5 || holdsPersonalNames(values)
	case isAgent && !meansWords.MatchString(stem) && shareOf(values, isFullName) > 0.5:
		return shareOf(values, namesThing) < 0.2
	case isAgent && shareOf(values, isGivenName) > 0.5:
		return true
	}
	return !namesThing(stem[strings.LastIndex(stem, " ")+1:]) && holdsPersonalNames(values)
}

var (
	// tradeWords are a column's name that means a person, who is seldom a row of the same table.
	tradeWords = regexp.MustCompile(`(^| )(attending|gp|nurse|surgeon|midwife|dentist|therapist|pharmacist|` +
		`consultant|practitioner|prescriber|paramedic|carer|caregiver|counsell?or|(case|social) ?worker|` +
		`\pL*(ologist|iatrist|thetist)|(phys|clin|techn|p(a?)ediatr|obstetr)ician|tutor|instructor|lecturer|` +
		`professor|examiner|lawyer|attorney|solicitor|clerk|cashier|teller|waiter|sales ?(person|man|rep)|inspector)$`)
	// agentWords may also mean a firm or a way of doing something, which meansWords mostly do.
	agentWords = regexp.MustCompile(`(^| )(by|author|officer|judge|signatory|witness|next of kin|contact person)$`)
	meansWords = regexp.MustCompile(`(^| )(paid|made|built|manufactured|produced|published|supplied|shipped|sold|` +
		`delivered|operated|funded|insured|covered|powered|caused|triggered|travel(l?ed)?|arrived|` +
		`(sort|group)(ed)?) by$`)

	fullName = regexp.MustCompile(`^\p{Lu}[\pL.'’-]*,? (\p{Ll}+ )*\p{Lu}`)
	titled   = regexp.MustCompile(`^((Dra?|Mrs?|Ms|Mx|Miss|Prof|Doctor|Nurse|Sir|Herr|Frau|Mme|Sra?|Dott|MUDr)` +
		` \p{Lu}|(?i:dra?|mrs?|ms|prof|sra?|dott|mudr|ing|mgr|rev)\. ?\pL)|\pL \pL+,? (M\.?D|Ph\.?D|R\.?N)\.?$`)
)

// firstWords returns up to a thousand of a column's different values that have a letter, and are no placeholder.
func firstWords(c table.Column) (values []string) {
	seen := map[string]bool{}
	for row := 0; c.HoldsWords() && row < c.Len() && len(seen) < 1000; row++ {
		cell := c.Cell(row)
		if !seen[cell] && strings.ContainsFunc(cell, unicode.IsLetter) && !MeansNobody(cell) {
			values = append(values, strings.TrimSpace(cell))
		}
		seen[cell] = true
	}
	return values
}

// shareOf is 0 for no values.
func shareOf(values []string, holds func(string) bool) float64 {
	others := slices.DeleteFunc(slices.Clone(values), holds)
	return float64(len(values)-len(others)) / float64(max(1, len(values)))
}

// holdsPersonalNames reports whether a third of some values are surely people's names. The rest may have rarer given
// names. One or two among few could be brands, as Dr Pepper is.
func holdsPersonalNames(values []string) bool {
	share := shareOf(values, isPersonalName)
	return share > 0.5 && len(values) > 1 || share == 1 && titled.MatchString(values[0]) ||
		share >= 1.0/3 && share*float64(len(values)) > 2.5
}

// isPersonalName reports whether a value is a few words with a title, or with a given name first or after a comma.
func isPersonalName(value string) bool {
	const longest = 60
	if len(value) > longest || table.Digits(value) != "" || strings.Contains(value, "&") || namesThing(value) {
		return false
	}
	if titled.MatchString(value) {
		return true
	}
	words := table.Words(value)
	if len(words) < 2 || len(words) > 4 {
		return false
	}
	_, rest, _ := strings.Cut(value, ",")
	return givenNames[words[0]] || isGivenName(rest)
}

func isFullName(value string) bool { return fullName.MatchString(value) }

func isGivenName(value string) bool {
	words := table.Words(value)
	return len(words) > 0 && givenNames[words[0]]
}

// namesThing reports whether a text has a word that marks a place, a product or a firm.
func namesThing(text string) bool {
	return slices.ContainsFunc(table.Words(text), func(word string) bool { return thingWords[word] })
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var thingWords = wordSet(`
	academy ag agency airlines airport airways arena ave avenue bank blvd brand bridge card center centre church city
	clinic co college company corp corporation country county department dept district employer express falls firm
	foundation gmbh group holdings hospital hotel inc institute insurance island library llc llp ltd manufacturer
	merchant model museum office partners pharmacy plc product province rd region restaurant retailer road school
	service services shop springs sq square stadium state station store street supplier systems team town transfer
	university vendor venue village`)

// givenNames are common in some large language, and are no everyday English word. They have no accents.
var givenNames = wordSet(`
	aaron abdul abdullah abigail adam adrian agnes agnieszka ahmad ahmed aisha akira alan albert alberto alejandro
	aleksandr alessandro alex alexander alexandra alexei alfred ali alice alicia alison amanda amelia amina amir amit
	amy ana anders andre andrea andreas andrei andrew andrzej angela anil anita anja ann anna anne anthony antoine
	anton antonio arjun arthur ashley ayse barbara beatriz ben benjamin bernard beth betty bjorn bob boris brandon
	brenda brian bruce bruno camille carl carla carlos carmen carol caroline catherine charles charlotte chiara chloe
	chris christian christina christine christopher claire clara claudia craig cristina cynthia dan daniel daniela
	dave david deborah deepak denis denise dennis diana diane diego dmitri dmitry donald donna dorothy douglas
	eduardo edward elena eleni elisabeth elizabeth ella ellen emil emily emma emre enrique eric erik erin ethan
	eugene eva evelyn ewa fatima fatma felix fernando fiona francesca francesco francisco francois frank fred gabriel
	gabriela gary george gerald giovanni giulia giuseppe gloria gordon graham gregory greta hana hannah hans harold
	harry hassan heather helen helena helga henri henry hiroshi hugo hussein ian ibrahim igor ines ingrid irene irina
	isaac isabel isabella isabelle ivan ivana jack jacob jacqueline jacques jakub james jan jana jane janet jason
	javier jean jeff jeffrey jennifer jens jeremy jessica jim jiri joan joanna joao joe johan johann johanna john
	jonas jonathan jorge jose josef joseph joshua joyce juan judith julia julian julie jurgen justin karel karen
	karim karin karl katarzyna kate katherine kathleen keith kelly kenji kenneth kevin khalid kimberly klaus
	krzysztof kyle larry lars laura lauren lawrence lena leo leon liam linda lisa lorenzo louis louise luca lucas
	lucia lucie lucy luis lukas luke magdalena mahmoud manuel marc marco marek margaret maria mariam marie marina
	mario mark marko markus marta martha martin martina mary matteo matthew matthias megan mehmet melissa mia michael
	michal michel michelle miguel mike mikhail mohamed mohammad mohammed monica monika muhammad mustafa nadia nancy
	natalia natalie natasha nathan neha neil nicholas nicolas nicole nikolai nils nina noah nora oleg olga oliver
	olivia omar oscar pablo pamela paolo patricia patrick paul paula paulo pavel pedro peter petr petra philip
	philippe pierre piotr pooja priya rachel rafael rahul raj rajesh ralph ramesh raul ravi raymond rebecca ricardo
	richard rita robert roberto roger ronald rosa ruth ryan sabine sam samantha samuel sandra sanjay sara sarah scott
	sean sebastian sergei sergey sergio sharon shirley silvia simon simone sofia sophia sophie stefan stephanie
	stephen steve steven sunil susan suresh sven svetlana takashi tatiana teresa theresa thomas tim timothy tom tomas
	tomasz tony tyler ursula valentina vanessa vera veronica victor vijay viktor vincent vladimir walter wayne wei
	wendy william wolfgang xavier yan youssef yuki yusuf zachary zeynep zoe`)
