package store

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestSettingsAreHonouredOrRefused(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"Sluice.yml", "exclude: acme/api", "{[acme/api] [] [] [] map[]}"},
		{".sluice.yaml", "exclude: [~/work/client, 'C:\\src\\client']", `{[] [~/work/client C:\src\client] [] [] map[]}`},
		{SettingsFile, "exclude: /acme/api/", "{[acme/api] [/acme/api/] [] [] map[]}"},
		{SettingsFile, "agents: Claude, codex\nmask: [email, home]\nfolders: {/old: /new}", "{[] [] [claude codex] [email home] map[/old:/new]}"},
		{SettingsFile, "exclude: ['*/clients/*', '**/nda', '*/api']", "{[*/clients/* **/nda */api] [**/clients/* **/nda] [] [] map[]}"},
		{SettingsFile, "exclude:\nagents:\n", "{[] [] [] [] map[]}"},
		{SettingsFile, "\nexclude: ../client", "line 2: not a pattern"},
		{SettingsFile, "exclude: $HOME/client", "line 1: not a pattern"},
		{SettingsFile, "mask: emial", "line 1: mask takes email, phone, home"},
	} {
		s := Store{Dir: t.TempDir()}
		if err := os.WriteFile(s.Path(c.name), []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		settings, err := s.Settings()
		got := fmt.Sprint(settings)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %q gave %s, want %s", c.name, c.content, got, c.want)
		}
	}
}

func TestTwoSettingsFilesAreRefused(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	for _, name := range []string{SecretRulesFile, ".gitleaks.toml"} {
		if err := os.WriteFile(s.Path(name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := s.SecretRules(); err == nil || !strings.Contains(err.Error(), "exists too") {
		t.Errorf("got %v", err)
	}
}
