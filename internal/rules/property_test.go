package rules

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/observe"
)

func drawInput(t *rapid.T) Input {
	quotes := []string{
		"use pnpm, not npm", "we use pnpm", "use npm, not pnpm", "we use yarn", "never squash", "always squash", "squash feature branches",
		"sign release tags", "sign release tags with gpg", "sign relaese tags with cosign",
	}
	steps := rapid.SampledFrom([]observe.Step{"lint", targeted, suite, "commit"})
	input := Input{Today: today}
	var ids []string
	for i := range rapid.IntRange(1, 25).Draw(t, "observations") {
		o := said(fmt.Sprint("o", i), rapid.IntRange(1, 4).Draw(t, "day"), rapid.SampledFrom(quotes).Draw(t, "quote"),
			in(rapid.SampledFrom([]string{"acme/api", "acme/web"}).Draw(t, "repository")))
		if o.Weak = rapid.Bool().Draw(t, "weak"); rapid.Bool().Draw(t, "habit") {
			o.Kind, o.First, o.Then, o.DocsOnly = observe.Habit, steps.Draw(t, "first"), steps.Draw(t, "then"), o.Weak
		}
		for range rapid.IntRange(1, 2).Draw(t, "copies") {
			o := new(*o)
			o.SessionID = fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "session"))
			if rapid.IntRange(0, 5).Draw(t, "retracted") == 5 {
				input.Retracted = append(input.Retracted, o)
			} else {
				input.Observations = append(input.Observations, o)
			}
		}
		ids = append(ids, o.ID)
	}
	for i := range rapid.IntRange(0, 5).Draw(t, "decisions") {
		input.Decisions = append(input.Decisions, decide(fmt.Sprint(i),
			rapid.SampledFrom([]Action{Approve, Reject, Retire, Undo}).Draw(t, "action"),
			rapid.SliceOfN(rapid.SampledFrom(ids), 1, 2).Draw(t, "cites"),
			rapid.SliceOfN(rapid.StringMatching("[0-4]"), 0, 2).Draw(t, "replaces")...))
	}
	return input
}

func TestOrderOfInputChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := drawInput(t)
		want := Build(input)
		input.Observations = rapid.Permutation(slices.Concat(input.Observations, input.Observations)).Draw(t, "observations")
		input.Retracted = rapid.Permutation(input.Retracted).Draw(t, "retracted")
		input.Decisions = rapid.Permutation(input.Decisions).Draw(t, "decisions")
		if got := Build(input); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestInvariants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := drawInput(t)
		set := Build(input)
		for _, o := range input.Observations {
			holders := 0
			for _, r := range set {
				if slices.Contains(r.Members, o.ID) {
					holders++
				}
			}
			if holders != 1 {
				t.Fatalf("%d rules hold %s", holders, o.ID)
			}
		}
		listed, _ := set.Listed(rapid.IntRange(1, 3).Draw(t, "minSessions"))
		for _, r := range listed {
			if r.Status == Approved && lastApproval(r.Standing) == nil {
				t.Fatalf("%s is approved, and nobody approved it", r.ID)
			}
			for _, id := range r.Conflicts {
				if other, err := listed.Find(id); err != nil || !slices.Contains(other.Conflicts, r.ID) {
					t.Fatalf("the conflict of %s with %s is one-sided: %v", r.ID, id, err)
				}
			}
		}
	})
}

// variedObservations draws sentences from 20,000 words of Zipf frequency, so
// that most are distinct and a few words are in very many. One in ten is a habit.
func variedObservations(n int) observations {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("test commit branch pnpm npm lint error log docs mock database config function import release tabs spaces main")
	for len(words) < 20_000 {
		word := make([]byte, 4+random.IntN(6))
		for i := range word {
			word[i] = "etaoinshrdlucmfwypvbgk"[random.IntN(22)]
		}
		words = append(words, string(word))
	}
	frames := []string{
		"always _ the _ before _", "never _ _ in _ _", "use _ for _, not _", "prefer _ _ over _", "we don't _ _ here, _ the _ instead",
		"when you _ a _, make sure that the _ is _ and the _ has no _", "_ _ should be _", "keep _ under 40 _",
	}
	steps := []observe.Step{"format", "lint", "build", targeted, suite, "commit"}
	zipf := rand.NewZipf(random, 1.1, 4, uint64(len(words)-1))
	all := make(observations, n)
	for i := range all {
		quote := frames[random.IntN(len(frames))]
		for strings.Contains(quote, "_") {
			quote = strings.Replace(quote, "_", words[zipf.Uint64()], 1)
		}
		o := said(observe.NewID(fmt.Sprint(i)), 1, quote, during(fmt.Sprint(i/3)), in(fmt.Sprint("acme/", i/3%50)))
		o.Time = o.Time.Add(time.Duration(random.IntN(1e7)) * time.Second)
		if i%10 == 0 {
			o.Kind, o.First, o.Then = observe.Habit, steps[random.IntN(len(steps))], steps[random.IntN(len(steps))]
		}
		all[i] = o
	}
	return all
}

func BenchmarkBuild100k(b *testing.B) {
	all := variedObservations(100_000)
	b.ReportAllocs()
	for b.Loop() {
		set := build(all)
		set.Listed(2)
		b.ReportMetric(float64(len(set)), "rules")
	}
}

func BenchmarkBuildSmall(b *testing.B) {
	all := variedObservations(20)
	for b.Loop() {
		build(all)
	}
}
