package syncrepo

import (
	"bytes"
	"cmp"
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/sluice/sluice/internal/store"
)

// WorkflowFile is the name of the GitHub Actions workflow within a store.
const WorkflowFile = ".github/workflows/sluice.yml"

//go:embed templates
var templates embed.FS

var scaffoldFiles = []struct{ name, template string }{
	{".gitignore", "gitignore"}, {".gitattributes", "gitattributes"}, {"README.md", "README.md"}, {WorkflowFile, "workflow.yml"},
}

// scaffold returns the files that a store starts with.
func scaffold(src WorkflowSource) ([]store.File, error) {
	// GitHub's own expressions use braces.
	parsed, err := template.New("").Delims("[[", "]]").ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	values := struct{ Source, Ref, TempPattern string }{
		cmp.Or(yamlString(src.Source), "${{ vars.SLUICE_SOURCE }}"), cmp.Or(yamlString(src.Ref), "${{ vars.SLUICE_REF }}"), store.TempPattern,
	}
	var files []store.File
	for _, file := range scaffoldFiles {
		var out bytes.Buffer
		if err := parsed.ExecuteTemplate(&out, file.template, values); err != nil {
			return nil, err
		}
		files = append(files, store.File{Name: file.name, Data: out.Bytes()})
	}
	return files, nil
}

// yamlString quotes text that is not empty. Go's escapes are all YAML's too.
func yamlString(text string) string {
	if text == "" {
		return ""
	}
	return strconv.Quote(text)
}

// isUnedited reports whether text is a file of the scaffold, whatever its source and ref.
func isUnedited(name, text string) bool {
	pinned := regexp.MustCompile(`(?m)^  SLUICE_(SOURCE|REF): .*$`)
	shape := func(text string) string { return pinned.ReplaceAllString(asText(text), "") }
	files, _ := scaffold(WorkflowSource{}) // without it, every file counts as edited
	return slices.ContainsFunc(files, func(f store.File) bool { return f.Name == name && shape(string(f.Data)) == shape(text) })
}

// asText drops the differences that git or an editor makes.
func asText(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
