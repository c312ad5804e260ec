package domain

import "github.com/go-json-experiment/json"

// Clearable is a field of a change that can be left out, set, or cleared with null.
type Clearable[T any] struct {
	Given bool
	Value *T
}

// MarshalJSON writes the value, or null.
func (c Clearable[T]) MarshalJSON() ([]byte, error) { return json.Marshal(c.Value) }

// UnmarshalJSON notes that the field was given, and reads it.
func (c *Clearable[T]) UnmarshalJSON(data []byte) error {
	c.Given = true
	return json.Unmarshal(data, &c.Value, json.RejectUnknownMembers(true))
}
