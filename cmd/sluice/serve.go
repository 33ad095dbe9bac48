package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/serve"
)

type serveOptions struct {
	endpoint serve.Endpoint
	hosts    []string
	auditLog string
	rate     int
}

func (a *app) serveCommand() *cobra.Command {
	var opts serveOptions
	cmd := &cobra.Command{
		Use:     "serve [DIR]",
		GroupID: groupDeliver,
		Short:   "Serve a context repo over REST and MCP, read-only",
		Long: `Serve answers GET /v1/context, GET /openapi.json and MCP at /mcp with what
` + "`sluice context`" + ` loads. Each caller's token fixes its tier, and each request is
recorded in an audit log. Changes to the repo or the tokens need no restart.

DIR defaults to $AI_CONTEXT_PATH.`,
		Example: `  sluice serve token editor --tier work
  sluice serve ~/ai-context`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.serve(cmd.Context(), args, opts) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.endpoint.Address, "listen", "127.0.0.1:7584", "the `address` to listen on; port 0 takes a free one")
	flags.StringVar(&opts.endpoint.CertFile, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&opts.endpoint.KeyFile, "tls-key", "", "the PEM `file` with the certificate's key")
	flags.BoolVar(&opts.endpoint.Insecure, "insecure-http", false, "allow plain HTTP beyond loopback, as behind a proxy that adds TLS")
	flags.StringSliceVar(&opts.hosts, "host", nil, "another `name` by which callers reach the broker")
	flags.StringVar(&opts.auditLog, "audit-log", "", "the audit log's `file` (default sluice/audit.jsonl in the XDG state folder)")
	flags.IntVar(&opts.rate, "rate", serve.DefaultRate, "the most `requests` a second for each token")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.AddCommand(a.tokenCommand(), a.tokensCommand(), a.revokeCommand())
	return cmd
}

func (a *app) serve(ctx context.Context, args []string, opts serveOptions) error {
	brokerOpts, err := a.brokerOptions(args, opts)
	if err != nil {
		return err
	}
	port, err := opts.endpoint.Listen()
	if errors.Is(err, serve.ErrNeedsTLS) {
		return withHint(err, "pass --tls-cert and --tls-key, or --insecure-http")
	} else if err != nil {
		return err
	}
	defer func() { _ = port.Close() }() // Serve may have closed it
	brokerOpts.Hosts = append(brokerOpts.Hosts, port.Hosts...)
	broker, err := serve.New(brokerOpts)
	if err != nil {
		return withInitHint(err, brokerOpts.Dir)
	}
	if callers, _ := brokerOpts.Tokens.List(); len(callers) == 0 {
		a.hintf("no caller has a token yet; `sluice serve token NAME --tier work` makes one")
	}
	a.printf("listening on %s\naudit log: %s\n", port.URL, a.safe(brokerOpts.AuditLog))
	return broker.Serve(ctx, port)
}

func (a *app) brokerOptions(args []string, opts serveOptions) (o serve.Options, err error) {
	if opts.rate < 1 {
		return o, errors.New("--rate must be 1 or more")
	}
	var stderr sync.Mutex
	o = serve.Options{Hosts: opts.hosts, Rate: opts.rate, Version: version(), Now: a.now, Warn: func(err error) {
		stderr.Lock()
		defer stderr.Unlock()
		a.warnf("%v", err)
	}}
	if o.Dir, err = a.contextDir(args); err != nil {
		return o, err
	}
	if o.Tokens, err = a.tokens(o.Dir); err != nil {
		return o, err
	}
	o.AuditLog = filepath.Join(filepath.Dir(o.Tokens.Dir), "audit.jsonl")
	if opts.auditLog != "" {
		if o.AuditLog, err = a.absolute(opts.auditLog); err != nil {
			return o, err
		}
	}
	if err := a.refuseSynced(o.AuditLog, o.Dir); err != nil {
		return o, withHint(err, "name another file with --audit-log")
	}
	o.Scanner, err = a.contextScanner()
	return o, err
}

// refuseSynced refuses a path in the store or in a context repo, which may be "".
func (a *app) refuseSynced(path, repo string) error {
	s, err := a.store()
	if err != nil {
		return err
	}
	for _, dir := range []string{s.Dir, repo} {
		if rel, err := filepath.Rel(resolved(dir), resolved(path)); err == nil && filepath.IsLocal(rel) {
			return fmt.Errorf("%s is inside %s, which may be synced to other machines", path, dir)
		}
	}
	return nil
}
