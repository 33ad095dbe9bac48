package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/sluice/sluice/internal/syncrepo"
)

func init() { scriptCommands["job"] = cmdJob }

// workflowFile is the part of a GitHub Actions workflow that the tests read.
type workflowFile struct {
	Permissions, Env map[string]string
	Jobs             map[string]struct {
		Permissions map[string]string
		Steps       []struct{ If, Run string }
	}
}

func readWorkflow(dir string) (workflow workflowFile, err error) {
	data, err := os.ReadFile(filepath.Join(dir, syncrepo.WorkflowFile))
	if err == nil {
		err = yaml.Unmarshal(data, &workflow)
	}
	return workflow, err
}

// job NAME DIR runs the `run` steps of a job of the workflow in DIR as a runner
// does, on the branch main, with the job's summary going to $WORK/summary.md.
// After a failure it runs only the steps that have a condition.
func cmdJob(ts *testscript.TestScript, neg bool, args []string) {
	dir := ts.MkAbs(args[1])
	workflow, err := readWorkflow(dir)
	ts.Check(err)
	temp, err := os.MkdirTemp(ts.Getenv("WORK"), "runner")
	ts.Check(err)
	// The real cache spares each job a build of the standard library.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	ts.Check(err)
	underTest, err := exec.LookPath("sluice")
	ts.Check(err)
	pathFile, summary := filepath.Join(temp, "path"), filepath.Join(ts.Getenv("WORK"), "summary.md")
	ts.Check(os.WriteFile(summary, nil, 0o600))
	env := []string{
		"HOME=" + temp, "GIT_CONFIG_NOSYSTEM=1", "GOCACHE=" + strings.TrimSpace(string(cache)), "GOTOOLCHAIN=local", "UNDER_TEST=" + underTest,
		"GITHUB_ACTIONS=true", "GITHUB_REF_NAME=main", "GITHUB_WORKSPACE=" + dir, "RUNNER_TEMP=" + temp,
		"GITHUB_PATH=" + pathFile, "GITHUB_STEP_SUMMARY=" + summary,
	}
	for name, value := range workflow.Env {
		if !strings.HasPrefix(value, "${{") { // no repository variable is set
			env = append(env, name+"="+value)
		}
	}
	// Only the sluice that the job builds is on its PATH.
	path := strings.TrimPrefix(os.Getenv("PATH"), filepath.Dir(underTest)+string(os.PathListSeparator))

	var failed error
	for _, step := range workflow.Jobs[args[0]].Steps {
		if step.Run == "" || failed != nil && step.If == "" {
			continue
		}
		added, _ := os.ReadFile(pathFile) // no step has added to it yet
		cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, ts.Stdout(), ts.Stderr()
		cmd.Env = append(cmd.Env, env...)
		cmd.Env = append(cmd.Env, "PATH="+strings.ReplaceAll(string(added), "\n", string(os.PathListSeparator))+path)
		failed = errors.Join(failed, cmd.Run())
	}
	if (failed != nil) != neg {
		ts.Fatalf("the job ended with %v", failed)
	}
}

// initWorkflows returns a store whose workflow is pinned, and one whose workflow is not.
func initWorkflows(t *testing.T) (dirs []string) {
	for _, flags := range [][]string{{"--source", "https://git.example.com/tools/sluice.git", "--ref", "v1.0.0"}, nil} {
		dir := t.TempDir()
		cmd := exec.Command("sluice", append([]string{"init", dir}, flags...)...)
		cmd.Env = append(os.Environ(), scratchEnv(t.TempDir())...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

func TestWorkflowPassesActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not on PATH; `make tools` builds it")
	}
	for _, dir := range initWorkflows(t) {
		if out, err := exec.Command("actionlint", filepath.Join(dir, syncrepo.WorkflowFile)).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
}

func TestWorkflowGrantsLittleAndExpandsNothing(t *testing.T) {
	for _, dir := range initWorkflows(t) {
		workflow, err := readWorkflow(dir)
		if err != nil || len(workflow.Permissions) != 1 || workflow.Permissions["contents"] != "read" || len(workflow.Jobs) != 2 {
			t.Fatalf("got %+v, %v", workflow, err)
		}
		for name, job := range workflow.Jobs {
			if (len(job.Permissions) > 0) != (name == "weekly") {
				t.Errorf("job %s has permissions %v", name, job.Permissions)
			}
			for _, step := range job.Steps {
				if strings.Contains(step.Run, "${{") {
					t.Errorf("job %s has an expression in a script:\n%s", name, step.Run)
				}
			}
		}
	}
}
