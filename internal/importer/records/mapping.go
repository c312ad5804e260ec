package records

// Mapping says which field of a record holds what. A field inside an object is named like info.task.user_id.
type Mapping struct {
	// The content: Input and Output, or Messages. Several fields are shown together, each under its name.
	// With none, the file holds only labels, for records that were imported earlier with the same ID.
	Input, Output []string
	Messages      string

	ID, Session, Time string
	Attrs             []string // values to filter by
	Labels            []Label

	// DateOrder says how to read 01/02/2026 where the file leaves it open.
	DateOrder DateOrder

	// IsComplete says that what is left empty is meant to be, and mustn't be guessed.
	IsComplete bool
}

// Label is a field that holds a score.
type Label struct {
	Name  string // any text; the field's name by default
	Field string

	IsJudge     bool   // a machine's score, and not a person's
	Author      string // whose it is; the field's name by default
	AuthorField string // in place of Author, where each record says whose it is

	CommentField, TimeField string // optional
}

// DateOrder is the order of a date's numbers when the year is last.
type DateOrder string

// The orders of a date.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// Layout is what a file's first records show.
type Layout struct {
	Fields  []Field
	Mapping Mapping // complete
}

// Field is a column of a table, or a field of JSON records.
type Field struct {
	Name     string
	Examples []string // its first few distinct values, cut short
	IsShort  bool     // whether all its first values are short enough for a label or an attribute
}
