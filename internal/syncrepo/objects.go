package syncrepo

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// change is one file of a commit or of the index.
type change struct {
	// commit is empty for the index.
	commit, name string
	// blob is empty for a deletion and for a submodule.
	blob    string
	deleted bool
}

// parseChanges reads git's raw diff format, as written with -z and no renames.
// A record is ":mode mode id id status", with one more of each for every further
// parent of a merge, and then a name. Any other word starts a commit.
func parseChanges(words []string) ([]change, error) {
	var changes []change
	commit := ""
	for i := 0; i < len(words); i++ {
		record := strings.TrimLeft(words[i], ":")
		parents, fields := len(words[i])-len(record), strings.Fields(record)
		if parents == 0 {
			commit = record
			continue
		}
		if i++; len(fields) != 2*parents+3 || i == len(words) {
			return nil, errors.New("git listed a change in an unknown format")
		}
		const absent, submodule = "000000", "160000"
		c := change{commit: commit, name: words[i], deleted: fields[parents] == absent}
		if !c.deleted && fields[parents] != submodule {
			c.blob = fields[2*parents+1]
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// staged lists what the index holds and HEAD does not.
func (g git) staged(ctx context.Context) ([]change, error) {
	words, err := g.names(ctx, "diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-color", "--relative")
	if err != nil {
		return nil, err
	}
	return parseChanges(words)
}

// changes lists what each commit changes. Of a merge, that is what no parent has.
func (g git) changes(ctx context.Context, commits []string) ([]change, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := g.runWithInput(ctx, strings.Join(commits, "\n")+"\n", "diff-tree", "--stdin", "-r", "--root", "-c", "--raw", "-z", "--no-renames")
	if err != nil {
		return nil, err
	}
	return parseChanges(splitAtNUL(out))
}

// eachObject reads objects through one git process, and visits them in order.
func (g git) eachObject(ctx context.Context, ids []string, visit func(i int, c content)) error {
	if len(ids) == 0 {
		return nil
	}
	cmd := g.command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("git cat-file: %w", err)
	}
	out := bufio.NewReader(pipe)
	for i := 0; i < len(ids) && err == nil; i++ {
		var c content
		if c, err = readObject(out); err == nil {
			visit(i, c)
		}
	}
	_, _ = io.Copy(io.Discard, out) // so that git can end
	if err = cmp.Or(cmd.Wait(), err); err != nil {
		return fmt.Errorf("git cat-file: %w", err)
	}
	return nil
}

func readObject(out *bufio.Reader) (content, error) {
	header, err := out.ReadString('\n')
	if err != nil {
		return content{}, err
	}
	var id, kind string
	var size int64
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return content{}, fmt.Errorf("object %s is missing", id)
	}
	c := readContent(out, size)
	_, err = io.CopyN(io.Discard, out, size-int64(len(c.data))+1)
	return c, err
}

// eachVersion visits the content that each change gave its file. A submodule has none.
func (g git) eachVersion(ctx context.Context, changes []change, visit func(i int, c content)) error {
	var blobs []string
	var places []int
	for i, c := range changes {
		switch {
		case c.blob != "":
			blobs, places = append(blobs, c.blob), append(places, i)
		case !c.deleted:
			visit(i, content{})
		}
	}
	return g.eachObject(ctx, blobs, func(i int, c content) { visit(places[i], c) })
}
