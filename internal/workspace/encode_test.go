package workspace

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type sample struct {
	Text   string
	Number int32
	Count  uint64
	Score  float32
	Pair   [2]bool
	List   []string
	Nested map[string][]struct{ N *int }
}

func TestDecodingRestoresAValue(t *testing.T) {
	type dated struct {
		At     []time.Time
		Sample sample
	}
	rapid.Check(t, func(t *rapid.T) {
		at := time.Unix(rapid.Int64Range(-1e10, 1e10).Draw(t, "seconds"), 5).UTC()
		want := dated{[]time.Time{{}, at, at.In(time.FixedZone("", -3600))}, rapid.Make[sample]().Draw(t, "sample")}
		data := encoded(want)
		if got, err := decode[dated](data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if _, err := decode[dated](data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a part of the encoding passed as the whole")
		}
	})
}

func encoded[T any](value T) string {
	var out strings.Builder
	_ = encode(&out, value) // a Builder cannot fail
	return out.String()
}

func TestRepeatedFieldsSurvive(t *testing.T) {
	type row struct{ A, B string }
	text := rapid.SampledFrom([]string{"", "a", "b"})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.Custom(func(t *rapid.T) row { return row{text.Draw(t, "a"), text.Draw(t, "b")} })).Draw(t, "rows")
		if got, err := decode[[]row](encoded(want)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestSharedPointersSurvive(t *testing.T) {
	type row struct{ At *string }
	pointer := rapid.SampledFrom([]*string{nil, new("a"), new("b")})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(rapid.Int(), rapid.Custom(func(t *rapid.T) row { return row{pointer.Draw(t, "at")} })).Draw(t, "rows")
		if got, err := decode[map[int]row](encoded(want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}
