package syncrepo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sluice/sluice/redact"
)

// WorkflowSource says where the workflow gets sluice. What is empty is left to a repository variable.
type WorkflowSource struct {
	// Source is a git URL or an absolute path.
	Source string `json:"source"`
	// Ref is a commit or a tag.
	Ref string `json:"ref"`
	// Local says that Source is a folder on this machine.
	Local bool `json:"-"`
	// Inexact says that Ref may differ from what the running sluice was built from.
	Inexact bool `json:"-"`
}

// Build is what the running sluice knows of its own origin.
type Build struct {
	// Version is a tag, a commit, what `git describe` makes of them, or a Go pseudo-version.
	Version string
	// Revision is the whole commit, if the toolchain recorded it.
	Revision string
}

// ErrSourceCredential reports a source that the workflow file must not hold.
var ErrSourceCredential = errors.New("--source holds a credential, which would be committed with the workflow")

// ResolveSource determines the source and the version without any network call. The
// version is ref, else the build's own, else the HEAD of a source on this machine.
func ResolveSource(ctx context.Context, source, ref string, build Build, scanner *redact.Scanner) (WorkflowSource, error) {
	src := WorkflowSource{Source: strings.TrimSpace(source), Ref: strings.TrimSpace(ref)}
	if err := src.validate(scanner); err != nil {
		return WorkflowSource{}, err
	}
	asked := src.Ref != ""
	if !asked {
		src.Ref, src.Inexact = build.ref(), strings.HasSuffix(build.Version, "dirty")
	}
	dir, local := localPath(src.Source)
	if !local {
		if slices.Contains([]string{"HEAD", "main", "master", "trunk", "develop"}, src.Ref) || strings.HasPrefix(src.Ref, "refs/") {
			return WorkflowSource{}, fmt.Errorf("--ref takes a commit or a tag's name, and %s would move", src.Ref)
		}
		return src, nil
	}

	dir, err := filepath.Abs(dir)
	if err != nil {
		return WorkflowSource{}, err
	}
	if src.Local = true; !strings.HasPrefix(src.Source, "file://") {
		src.Source = dir
	}
	g := git{dir: dir}.withEnv("GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir))
	head := g.commit(ctx, "HEAD")
	if head == "" {
		return WorkflowSource{}, errors.New("--source is neither a git URL nor a repository with a commit")
	}
	// Even a branch is safe here, since it becomes the commit that it is now.
	switch commit := g.commit(ctx, src.Ref); {
	case commit != "":
		src.Ref = commit
	case asked:
		return WorkflowSource{}, fmt.Errorf("--source has no commit or tag %s", src.Ref)
	default:
		src.Ref, src.Inexact = head, true
	}
	return src, nil
}

func (p WorkflowSource) validate(scanner *redact.Scanner) error {
	_, findings, err := scanner.Redact(p.Source, p.Ref)
	switch {
	case err != nil:
		return err
	case password(p.Source) != "", len(findings) > 0 && findings[0].Field == 0,
		strings.Contains(p.Source, "://") && strings.Contains(p.Source, "?"),
		// A user's name of this length is a token.
		regexp.MustCompile(`(?i)^https?://[^/@]{32,}@`).MatchString(p.Source):
		return ErrSourceCredential
	case !utf8.ValidString(p.Source) || redact.Clean(p.Source) != p.Source || strings.ContainsAny(p.Source, "\n\t"):
		return errors.New("--source holds a control character")
	case strings.Contains(p.Source, "${{"):
		return errors.New("--source holds ${{, which GitHub would evaluate")
	case regexp.MustCompile(`^(-|\w+::)`).MatchString(p.Source):
		return errors.New("--source is neither a git URL nor a path")
	case len(findings) > 0, !regexp.MustCompile(`^(\w[\w./+-]*)?$`).MatchString(p.Ref):
		return errors.New("--ref is neither a commit nor a tag")
	}
	return nil
}

// localPath tells a path from a URL as git does.
func localPath(source string) (string, bool) {
	if path, ok := strings.CutPrefix(source, "file://"); ok {
		return path, true
	}
	host, _, remote := strings.Cut(source, ":")
	return source, source != "" && (!remote || filepath.IsAbs(source) || strings.Contains(host, "/"))
}

// ref returns the commit or the tag of the build, or "".
func (b Build) ref() string {
	if b.Revision != "" {
		return b.Revision
	}
	version := strings.TrimSuffix(strings.TrimSuffix(b.Version, "-dirty"), "+dirty")
	// The end of a description, or of a pseudo-version.
	if m := regexp.MustCompile(`(?:-\d+-g|[-.]\d{14}-)([0-9a-f]{7,64})$`).FindStringSubmatch(version); m != nil {
		return m[1]
	}
	if version == "devel" || !regexp.MustCompile(`^\w[\w./+-]*$`).MatchString(version) {
		return ""
	}
	return version
}
