package sample

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"

	"go.yaml.in/yaml/v3"
)

// Each folder is an app: app.yaml describes it, and the other files list its conversations.
//
//go:embed apps
var scripts embed.FS

type app struct {
	Service    string
	Root       string // the root span's name
	Convention string // genai or openinference
	Models     []model
	System     string
	Tools      map[string]tool
	Documents  map[string]string
	Failures   map[string]failure
}

type model struct{ Provider, Name string }

type tool struct {
	Description string
	Via         string // the name of the client span under the tool's, if it has one
}

type failure struct {
	Type, Message, Stack string
	Seconds              float64
}

// conversation is one session. In all its texts, {order} stands for an order number.
type conversation struct {
	Featured int // its place among the newest traces, from 1; or 0
	Turns    []turn
	app      *app
}

// turn is one trace. With no answer, it ends in its last step's failure.
type turn struct {
	User    string
	Chart   []int // the bars of an attached image
	Steps   []step
	Reply   reply  `yaml:",inline"`
	Earlier *reply // what the app's previous release answered, if that differs
	Flag    string // why a reviewer would flag it
	Hard    bool   // in a language that one reviewer can't read
}

// step is a search, a failed model call, or a model call that asks for tools.
type step struct {
	Retrieve   []string // keys of app.Documents
	Fail       string   // a key of app.Failures
	Think, Say string
	Calls      []toolCall
	Fault      string // what a reviewer finds wrong with this step's span
}

type toolCall struct {
	Tool         string
	Args, Result jsonText
	Retried      string // the failure of a first attempt, which the model never sees
	Error        string // the failure that the model gets in place of a result
}

// reply is a final answer, with how good it truly is.
type reply struct {
	Think, Answer string
	Wrong         bool
	Helpful       int
	Tone          string
	Why           []string // reasons that reviewers may give
	But           string   // the case for the opposite verdict on correctness, if there is one
	Expected      string   // a correction
	Quote         string   // the words of the answer that a note points at
	Modes         []string // the failure modes that the note is sorted into, if anyone has yet
	Proposed      string   // or the mode that the judge proposes for it
}

// jsonText is YAML read as JSON, with its keys in the order written.
type jsonText string

func (j *jsonText) UnmarshalYAML(node *yaml.Node) error {
	encoded, err := appendNode(nil, node)
	*j = jsonText(encoded)
	return err
}

func (j jsonText) MarshalJSON() ([]byte, error) { return []byte(j), nil }

func appendNode(encoded []byte, node *yaml.Node) (_ []byte, err error) {
	if node.Kind == yaml.ScalarNode {
		var scalar any
		err = node.Decode(&scalar)
		return append(encoded, toJSON(scalar)...), err
	}
	brackets, separators := "[]", ",,"
	if node.Kind == yaml.MappingNode {
		brackets, separators = "{}", ",:"
	}
	encoded = append(encoded, brackets[0])
	for i, child := range node.Content {
		if i > 0 {
			encoded = append(encoded, separators[i%2])
		}
		encoded, err = appendNode(encoded, child)
		if err != nil {
			return nil, err
		}
	}
	return append(encoded, brackets[1]), nil
}

// toJSON leaves < and > as they are, as exporters do.
func toJSON(value any) string {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(value))
	return string(bytes.TrimSpace(buffer.Bytes()))
}

func loadConversations() (all []conversation) {
	files, err := fs.Glob(scripts, "apps/*/*.yaml")
	check(err)
	for _, file := range files {
		if path.Base(file) == "app.yaml" {
			continue
		}
		owner := load[*app](path.Join(path.Dir(file), "app.yaml"))
		for _, c := range load[[]conversation](file) {
			c.app = owner
			all = append(all, c)
		}
	}
	return all
}

func load[T any](file string) (value T) {
	text, err := scripts.ReadFile(file)
	check(err)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&value); err != nil {
		check(fmt.Errorf("%s: %w", file, err))
	}
	return value
}

// check panics, since only a mistake in the embedded files can cause an error, and the tests use all of them.
func check(err error) {
	if err != nil {
		panic(fmt.Errorf("sample data: %w", err))
	}
}
