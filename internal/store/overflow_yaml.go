package store

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// MarshalYAML quotes a text that starts with white space, which yaml.v3 loses or
// misindents in a block.
func (t OverflowTurn) MarshalYAML() (any, error) {
	text := yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: t.Text}
	if strings.TrimSpace(t.Text) != t.Text {
		text.Style = yaml.DoubleQuotedStyle
	}
	return struct {
		ID   string    `yaml:"id"`
		Text yaml.Node `yaml:"text"`
	}{t.ID, text}, nil
}
