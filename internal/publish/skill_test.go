package publish

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/redact"
)

func (w *world) approveWorkflow(id, text, scope, body string) {
	d := approval(text, scope, rules.Instructions)
	d.Body = body
	w.decide(id, d)
}

func TestASkillsLife(t *testing.T) {
	w := newWorld(t)
	w.write("api/CLAUDE.md", "# Mine\n")
	w.write("api/.claude/skills/mine/SKILL.md", "mine")
	began := w.files()
	id := w.say("acme/api", "main", "Cut a release.")
	const steps = "1. Run:\n\n   ```sh\n   make <dist>\n   ```\n2. Tag it.\n"
	w.approveWorkflow(id, "Cut a release.", "acme/api", steps)
	w.publish(Skill)
	name := "cut-a-release-" + id[:6]
	for _, folder := range []string{".agents", ".claude"} {
		w.wantIn(w.read(path.Join("api", folder, "skills", name, skillFile)), "---\nname: "+name+"\ndescription: \"Cut a release.\"\n---\n", steps)
	}
	for _, file := range []string{"api/AGENTS.md", "api/CLAUDE.md"} {
		w.wantIn(w.read(file), "- Use the skill `"+name+"` for this: Cut a release.\n")
	}
	if plan := w.publish(Instructions); len(plan.Rules) > 0 {
		t.Error("a workflow was published as a rule")
	}
	if blocks, err := ReadBlocks(w.path("api/CLAUDE.md")); err != nil || len(blocks) != 1 ||
		blocks[0].RuleIDs[0] != id || blocks[0].Line != 3 {
		t.Errorf("the blocks are %+v: %v", blocks, err)
	}
	state := func(want State) {
		if t.Helper(); w.trace(id).Published[0].State != want {
			t.Errorf("got %+v, want %s", w.trace(id).Published, want)
		}
	}
	state(Present)

	copyName := path.Join("api/.claude/skills", name, skillFile)
	written := w.read(copyName)
	for _, edit := range [][2]string{{"Tag it", "Sign it"}, {"name:", "allowed-tools: Bash\nname:"}, {"sluice:", ""}} {
		w.write(copyName, strings.ReplaceAll(written, edit[0], edit[1]))
		w.wantRefusal(Skill, "edited by hand")
	}
	w.write(copyName, strings.ReplaceAll(written, `"`, "'"))
	w.approveWorkflow(id, "Ship a version.", "acme/api", "Tag it.")
	state(Outdated)
	w.publish(Skill)
	if state(Present); len(w.files()) != len(began)+3 {
		t.Errorf("after a rewording: %q", w.files())
	}
	w.retire(id)
	w.publish(Skill)
	w.wantFiles(began)
}

func TestPersonalSkillsGoInEachAgentsHome(t *testing.T) {
	w := newWorld(t)
	id := w.say("acme/api", "main", "リリースする")
	w.approveWorkflow(id, "リリースする", rules.Personal, "Tag it.")
	w.publishTo(SkillTargets(w.home, w.path("elsewhere"), "")[0])
	name := "workflow-" + id[:6]
	for _, file := range []string{
		".agents/skills/" + name + "/SKILL.md", ".claude/skills/" + name + "/SKILL.md",
		".claude/CLAUDE.md", ".codex/AGENTS.md", ".copilot/copilot-instructions.md",
	} {
		w.wantIn(w.read(file), name)
	}
	w.retire(id)
	w.publishTo(Target{Kind: Skill, Path: w.home})
	w.wantFiles(nil)
}

func TestASkillIsValidWhateverItsText(t *testing.T) {
	validName := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	live := regexp.MustCompile("(^|\\s)@\\S|!`|<!--")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(hostileText().Draw(t, "text")+`": x`, rapid.SampledFrom([]int{1, 300}).Draw(t, "repeats"))
		r := approved{Rule: rules.Rule{ID: "3f2a9c1d4e5b", Text: text, Body: strings.Join(rapid.SliceOf(hostileText()).Draw(t, "body"), "\n")}}
		r.Body = redact.Clean(r.Body)
		front, _, err := contextrepo.SplitFrontMatter(skillHeader(r))
		var got struct{ Name, Description string }
		if err != nil || yaml.Unmarshal([]byte(front), &got) != nil || !validName.MatchString(got.Name) || len(got.Name) > 64 ||
			got.Description == "" || len(got.Description) > 1024 {
			t.Fatalf("the front matter is %q", front)
		}
		b := newBlock("acme/api", stepsHeading, []approved{r}, skillSteps)
		d, err := parseDocument(file{text: skillHeader(r) + "\n" + b.render("\n")})
		if err != nil || len(d.blocks) != 1 || !d.blocks[0].intact() || d.openFence > 0 || live.MatchString(b.body) {
			t.Fatalf("the steps are %q: %v", b.body, err)
		}
	})
}
