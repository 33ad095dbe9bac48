package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/serve"
)

// tokens returns the tokens in the XDG state folder, which must be outside repo.
func (a *app) tokens(repo string) (serve.Tokens, error) {
	state := a.getenv("XDG_STATE_HOME")
	switch {
	case filepath.IsAbs(state):
	case a.userHome() != "":
		state = filepath.Join(a.userHome(), ".local", "state")
	default:
		return serve.Tokens{}, withHint(errors.New("there is no home folder to keep tokens in"), "set XDG_STATE_HOME")
	}
	dir := filepath.Join(state, "sluice", "tokens")
	if err := a.refuseSynced(dir, repo); err != nil {
		return serve.Tokens{}, withHint(err, "set XDG_STATE_HOME to a folder outside it")
	}
	return serve.Tokens{Dir: dir}, nil
}

func (a *app) tokenCommand() *cobra.Command {
	var tier contextrepo.Tier
	cmd := &cobra.Command{
		Use:   "token NAME --tier TIER",
		Short: "Make a caller's bearer token, and print it once",
		Args:  cobra.ExactArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return a.createToken(args[0], tier) },
	}
	tierFlag(cmd, &tier, "that the caller may read")
	_ = cmd.MarkFlagRequired("tier") // the flag exists
	return cmd
}

func (a *app) createToken(name string, tier contextrepo.Tier) error {
	tokens, err := a.tokens("")
	if err != nil {
		return err
	}
	token, err := tokens.Create(serve.Caller{Name: name, Tier: tier, Created: a.now().UTC().Truncate(time.Second)})
	if errors.Is(err, serve.ErrTokenExists) {
		return withHint(err, "`sluice serve revoke "+shellWord(name)+"` frees the name")
	} else if err != nil {
		return err
	}
	a.printf("%s\n", token)
	a.hintf("only its hash is kept, so copy it now; the caller sends it in the Authorization header, after the word Bearer")
	return nil
}

func (a *app) tokensCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "tokens",
		Short: "List the callers that have a token",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.listTokens(asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func (a *app) listTokens(asJSON bool) error {
	tokens, err := a.tokens("")
	if err != nil {
		return err
	}
	callers, damaged := tokens.List()
	if asJSON {
		err = plain.WriteJSON(a.stdout, struct {
			Tokens []serve.Caller `json:"tokens"`
		}{callers})
	} else {
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		for _, c := range callers {
			fmt.Fprintf(table, "%s\t%s\t%s\n", c.Name, c.Tier, c.Created.Format(time.DateOnly))
		}
		err = table.Flush()
	}
	if damaged != nil {
		return exitError{exitAttention, damaged}
	}
	return err
}

func (a *app) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "Revoke a caller's token, even while the broker runs",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			tokens, err := a.tokens("")
			if err != nil {
				return err
			}
			if err := tokens.Revoke(args[0]); err != nil {
				return withHint(err, "`sluice serve tokens` lists them")
			}
			a.printf("revoked %s\n", a.safe(args[0]))
			return nil
		},
	}
}
