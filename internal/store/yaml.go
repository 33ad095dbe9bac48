package store

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// header opens every YAML file of the store.
type header struct {
	Schema string `yaml:"schema"`
}

var schemaName = regexp.MustCompile(`^(sluice/[a-z-]+)-v(\d+)$`)

// checkSchema tells a file from the future from one that is merely wrong.
func checkSchema(got, want string) error {
	if got == want {
		return nil
	}
	if m := schemaName.FindStringSubmatch(got); m != nil && m[2] != "1" && m[2] != "0" {
		return fmt.Errorf("schema %s: %w", got, ErrNewer)
	}
	return fmt.Errorf("the schema is not %s", want)
}

func encodeYAML[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

// document is a parsed YAML file whose schema is known but not yet trusted.
type document struct {
	header
	root yaml.Node
}

func parseYAML(data []byte) (document, error) {
	var doc document
	if err := yaml.Unmarshal(data, &doc.root); err != nil {
		return doc, yamlError(err)
	}
	if doc.root.IsZero() {
		return doc, errors.New("the file is empty")
	}
	return doc, yamlError(doc.root.Decode(&doc.header))
}

func decodeYAML[T any](doc document, schema string, into *T) error {
	if err := checkSchema(doc.Schema, schema); err != nil {
		return err
	}
	return yamlError(doc.root.Decode(into))
}

var (
	yamlLine = regexp.MustCompile(`^line (\d+): `)
	// yaml.v3 quotes the start of a bad value, too little for a scanner to know it.
	yamlValue  = regexp.MustCompile("(?s) `.*`| into \\S+$| in type \\S+$")
	yamlPrefix = strings.NewReplacer("yaml: ", "")
)

// yamlError rewords one of yaml.v3's errors as a single line with no value in it.
func yamlError(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = typeErr.Errors[0]
	}
	message = yamlValue.ReplaceAllString(yamlPrefix.Replace(message), "")
	if m := yamlLine.FindStringSubmatch(message); m != nil {
		line, _ := strconv.Atoi(m[1])
		return &lineError{line, message[len(m[0]):]}
	}
	return errors.New(message)
}

// lineError is a fault at a known line.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }
