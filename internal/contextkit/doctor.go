package contextkit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var versionNumber = pattern(`(\d+)\.(\d+)\.(\d+)`)

// Diagnosis describes a setup that works.
type Diagnosis struct {
	Provider    string `json:"provider"`
	Home        string `json:"home"`
	Project     string `json:"project"`
	AutoCapture bool   `json:"auto_capture"`
	Status      string `json:"status"`
	// Mode and RecordsPath are given without a provider, and the rest with one.
	Mode        string `json:"mode,omitempty"`
	RecordsPath string `json:"records_path,omitempty"`
	Executable  string `json:"executable,omitempty"`
	IndexPaths
	Version       *string        `json:"version,omitempty"`
	Compatibility *Compatibility `json:"compatibility,omitempty"`
}

// Compatibility compares the installed provider with the supported one.
type Compatibility struct {
	Detected      string  `json:"detected_version"`
	Parsed        *string `json:"parsed_version"`
	Status        string  `json:"version_status"`
	TestedLine    string  `json:"tested_release_line"`
	TestedVersion string  `json:"tested_version"`
	Executable    string  `json:"executable"`
	IndexPaths
	Capabilities []Capability `json:"capabilities"`
}

// Capability is a provider's subcommand that has the options which sluice uses.
type Capability struct {
	Name     string `json:"name"`
	Command  string `json:"command"`
	Contract string `json:"contract"`
	Status   string `json:"status"`
}

// Doctor checks the setup. It asks a provider only for its version and help, and
// fails for a missing option but never for a version.
func (p Project) Doctor(ctx context.Context) (Diagnosis, error) {
	d := Diagnosis{Provider: p.Provider.String(), Home: p.Dir, Project: p.Name, AutoCapture: p.Env.IsOn(AutoCapture), Status: "ready"}
	if p.Provider == nil {
		d.Mode, d.RecordsPath = "local", p.path(recordsFolder)
		return d, nil
	}
	program, err := p.executable()
	if err != nil {
		return Diagnosis{}, err
	}
	version, err := p.providerVersion(ctx)
	if err != nil {
		return Diagnosis{}, err
	}
	c := p.Provider.compare(version)
	c.Executable, c.IndexPaths = program, p.indexPaths()
	var lacking []string
	for _, probe := range p.Provider.probes {
		capability := Capability{probe.name, probe.command + " --help", probe.contract, "ok"}
		if err := p.runProbe(ctx, probe); err != nil {
			lacking = append(lacking, fmt.Sprintf("%s (%s): %v", capability.Name, capability.Command, err))
		}
		c.Capabilities = append(c.Capabilities, capability)
	}
	if len(lacking) > 0 {
		return Diagnosis{}, fmt.Errorf("%s is missing required capabilities (found %q, tested with %s): %s",
			p.Provider, version, c.TestedLine, strings.Join(lacking, "; "))
	}
	d.Executable, d.IndexPaths, d.Version, d.Compatibility = program, c.IndexPaths, &version, &c
	return d, nil
}

func (p Project) runProbe(ctx context.Context, probe probe) error {
	out, err := p.runProvider(ctx, probeTimeout, p.indexDir(), probe.command, "--help")
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(probe.options), func(option string) bool { return strings.Contains(out.stdout+out.stderr, option) })
	if len(missing) > 0 {
		return fmt.Errorf("missing option(s): %s", strings.Join(missing, ", "))
	}
	return nil
}

// compare rates what the provider printed as its version. Patch releases do not differ.
func (p *Provider) compare(version string) Compatibility {
	t := p.tested
	c := Compatibility{
		Detected: version, Status: "unknown",
		TestedLine: fmt.Sprintf("%d.%d.x", t[0], t[1]), TestedVersion: fmt.Sprintf("%d.%d.%d", t[0], t[1], t[2]),
	}
	if match := versionNumber().FindStringSubmatch(version); match != nil {
		major, _ := strconv.Atoi(match[1]) // too many digits give the largest int
		minor, _ := strconv.Atoi(match[2])
		order := slices.Compare([]int{major, minor}, t[:2])
		c.Parsed, c.Status = &match[0], []string{"older-than-tested", "tested", "newer-than-tested"}[order+1]
	}
	return c
}
