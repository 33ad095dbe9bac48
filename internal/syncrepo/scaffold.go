package syncrepo

import (
	"bytes"
	"embed"
	"regexp"
	"slices"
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
	// GitHub's own expressions use braces. The escapes of %q are all YAML's too.
	parsed, err := template.New("").Delims("[[", "]]").ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	values := struct{ Source, Ref, TempPattern string }{src.Source, src.Ref, store.TempPattern}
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

// isUnedited reports whether text is a file of the scaffold, whatever its source and ref.
func isUnedited(name, text string) bool {
	pinned := regexp.MustCompile(`(?m)^  SLUICE_(SOURCE|REF): .*$`)
	shape := func(text string) string { return pinned.ReplaceAllString(asText(text), "") }
	files, _ := scaffold(WorkflowSource{}) // without it, every file counts as edited
	return slices.ContainsFunc(files, func(f store.File) bool { return f.Name == name && shape(string(f.Data)) == shape(text) })
}

// asText drops the differences that git or an editor makes.
func asText(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
