package anchor

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEveryURLOfARepositoryGivesOneName(t *testing.T) {
	for want, remotes := range map[string][]string{
		"acme/api": {
			"https://github.com/acme/api.git", "git@github.com:acme/api.git", "work:acme/api", "ssh://git@git.example.com:2222/acme/api.git",
			"https://git.example.com/scm/ACME/api.git", "https://example.com/bitbucket/scm/acme/api.git", "ssh://git@git.example.com:7999/acme/api.git",
		},
		"acme/team/api": {"https://dev:" + "12/pw" + "@gitlab.example.com/acme/team/api/"},
		"scm/team/api":  {"https://gitlab.com/scm/team/api", "git@gitlab.com:scm/team/api"},
		"acme/My Bank/billing": {
			"https://acme@dev.azure.com/acme/My%20Bank/_git/billing", "git@ssh.dev.azure.com:v3/acme/My%20Bank/billing",
			"https://acme.visualstudio.com/My%20Bank/_git/billing", "https://acme.visualstudio.com/DefaultCollection/My%20Bank/_git/billing",
			"acme@vs-ssh.visualstudio.com:v3/acme/My%20Bank/billing", "ssh://acme@vs-ssh.visualstudio.com:22/My%20Bank/_ssh/billing",
		},
		"acme/web/web": {"https://dev.azure.com/acme/_git/web", "git@ssh.dev.azure.com:v3/acme/web/web", "https://acme.visualstudio.com/_git/web"},
		"":             {"/srv/git/api.git", "file:///srv/git/api.git", `C:\src\api`, "https://example.com/../../x"},
	} {
		for _, remote := range remotes {
			names := remoteNames(remote)
			if got := (Facts{Remote: remote}).name(); got != want || slices.ContainsFunc(names, func(n string) bool { return !SameRepository(n, want) }) {
				t.Errorf("%s has the names %q, want spellings of %q", remote, names, want)
			}
		}
	}
	for dir, want := range map[string]string{`C:\src\api`: "local/api", "c:/src/api/": "local/api", "/café au lait": "local/café au lait", "/": "", "/a/..": ""} {
		if got := localName(dir); got != want {
			t.Errorf("localName(%q) = %q, want %q", dir, got, want)
		}
	}
}

func TestMatchFolder(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if target := t.TempDir(); os.Symlink(target, link) == nil && (!MatchFolder(link, target) || !MatchFolder(link+"/*", target+"/gone")) {
		t.Error("a link is not followed")
	}
	for pattern, want := range map[string]bool{
		"/work": true, "/work/": true, "/work/*": true, "/work/[a] b": true, "/work/*/api": true, "/wor": false, "/work/*/web": false,
		"/work/**/cmd": true, "**/api/**": true, "**/api/*": true, "**/web/**": false, "**/cmd/*": false,
	} {
		if MatchFolder(pattern, "", "/work/[a] b/api/cmd") != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func TestFoldersAreComparedAsTheirSystemDoes(t *testing.T) {
	for parent, inside := range map[string][]string{
		`C:\Src\api\`:   {`c:\src\API`, "C:/src/api/cmd", `\\?\C:\src\api\cmd`, "/mnt/c/src/api", "/c/src/api"},
		"/home/dev/api": {"/home/dev/api/", `\\wsl$\Ubuntu\home\dev\api\cmd`, `\\?\UNC\wsl.localhost\Ubuntu\home\dev\api`},
		"/Users/dev/é":  {"/Users/Dev/E\u0301/cmd"},
		"/Users":        {"/Users/Dev/api"},
		`\\files\share`: {`\\?\UNC\FILES\share\api`},
	} {
		for _, dir := range inside {
			if !InFolder(dir, parent) {
				t.Errorf("%s is not in %s", dir, parent)
			}
		}
		for _, dir := range []string{"", `D:\src\api`, `C:\src\api-2`, "/home/dev", "/home/dev/api/../web"} {
			if InFolder(dir, parent) {
				t.Errorf("%s is in %s", dir, parent)
			}
		}
	}
}

func TestARemoteHasTheNamesStoredForItsOtherForms(t *testing.T) {
	for remote, stored := range map[string]string{
		"ssh://git@git.example.com:7999/acme/api.git":  "scm/acme/api",
		"git@ssh.dev.azure.com:v3/acme/bank/billing":   "bank/billing",
		"https://dev.azure.com/acme/bank/_git/billing": "DefaultCollection/bank/billing",
	} {
		if names := new(Resolver).Names(t.Context(), Facts{Remote: remote}); !slices.Contains(names, stored) {
			t.Errorf("%s has the names %q, without %s", remote, names, stored)
		}
	}
}
