package propose

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/store"
)

// applySettings merges the options with the store's settings. An option wins.
func (b *batch) applySettings(ctx context.Context) (err error) {
	settings := b.ws.Settings
	if b.agents, err = agentsNamed(settings.Agents); err != nil {
		return fmt.Errorf("%s: %w", b.ws.Store.Path(store.SettingsFile), err)
	}
	if len(b.Agents) > 0 {
		if b.agents, err = agentsNamed(b.Agents); err != nil {
			return err
		}
	}
	// Settings are shared between machines, so a checkout that they name may be absent here.
	for _, from := range slices.Sorted(maps.Keys(settings.Folders)) {
		to := disk.ExpandHome(settings.Folders[from], b.UserHome)
		if !filepath.IsAbs(to) && !strings.Contains(to, ":") {
			to = filepath.Join(b.Store, to)
		}
		b.resolver.Mappings = append(b.resolver.Mappings, anchor.Mapping{From: disk.ExpandHome(from, b.UserHome), To: to})
	}
	for _, from := range slices.Sorted(maps.Keys(b.Folders)) {
		checkout, err := anchor.Open(ctx, b.Folders[from])
		if err != nil {
			return err
		}
		b.resolver.Mappings = append(b.resolver.Mappings, anchor.Mapping{From: from, To: checkout.Root})
	}
	for _, pattern := range settings.ExcludeFolders {
		b.excludedFolders = append(b.excludedFolders, disk.ExpandHome(pattern, b.UserHome))
	}
	return nil
}

// excludes checks every folder and name of the turn's repository, since its anchor has only one name.
func (b *batch) excludes(ctx context.Context, f anchor.Facts) bool {
	if len(b.excludedFolders) > 0 {
		checkout, _ := b.resolver.Checkout(ctx, f.Folder()) // its Root is empty if there is none
		for _, pattern := range b.excludedFolders {
			if anchor.MatchFolder(pattern, f.Dir, f.Root, f.Main, f.CaptureDir, checkout.Root) {
				return true
			}
		}
	}
	exclude := b.ws.Settings.Exclude
	return len(exclude) > 0 && slices.ContainsFunc(b.resolver.Names(ctx, f), exclude.Match)
}

// excludesNamesake reports whether an excluded repository has the same last name
// as this one, so that a folder's name cannot tell them apart.
func (b *batch) excludesNamesake(repository string) bool {
	return slices.ContainsFunc(b.ws.Settings.Exclude, func(pattern string) bool {
		return strings.EqualFold(path.Base(pattern), path.Base(repository))
	})
}
