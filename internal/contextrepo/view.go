package contextrepo

import "slices"

// view is the part of a repo that one tier may know of. It is the only place
// where tiers are applied: loading starts from a view, and never sees the rest.
type view struct {
	// files are those that some route leads to.
	files, always   []*File
	tasks, subjects []route
	dead            []DeadEntry
}

func (r *Repo) view(tier Tier) view {
	readable := func(files []*File) []*File {
		return slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return !f.Listed || tier.Below(f.Tier) })
	}
	// The manifest is private, so below that tier a route exists only if it leads to a readable file.
	known := func(routes []route) []route {
		var kept []route
		for _, each := range routes {
			if each.files = readable(each.files); each.name != "" && (len(each.files) > 0 || tier == Private) {
				kept = append(kept, each)
			}
		}
		return kept
	}
	v := view{files: readable(r.Files), always: readable(r.always), tasks: known(r.tasks), subjects: known(r.subjects)}
	if tier == Private {
		v.dead = r.Dead
	}
	return v
}

func (v view) subjectNames() []string {
	names := routeNames(v.subjects)
	for _, f := range v.files {
		if f.About != "" {
			names = append(names, f.About)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func routeNames(routes []route) []string {
	names := []string{}
	for _, each := range routes {
		names = append(names, each.name)
	}
	return names
}

func filesOf(routes []route, name string) []*File {
	var files []*File
	for _, each := range routes {
		if each.name == name {
			files = append(files, each.files...)
		}
	}
	return files
}
