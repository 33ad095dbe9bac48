package syncrepo

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// Schedule is the weekly job as one system's scheduler wants it.
type Schedule struct {
	// Scheduler is cron, launchd or task-scheduler.
	Scheduler string `json:"scheduler"`
	// How says what to do with Text.
	How  string `json:"how"`
	Text string `json:"text"`
}

// Job is what the weekly job does. Paths are absolute, and nothing holds a line
// end, since a scheduler has none of the user's environment.
type Job struct {
	Binary, Home string
	// Log collects the job's errors.
	Log string
	// Agents are those whose logs it mines. Without any, propose chooses.
	Agents []string
	// Observe holds the flags that name a model, if the job is to ask one.
	Observe []string
	// Env holds the variables that it sets, as NAME=value.
	Env []string
}

// commands returns the arguments of each run of sluice. One that needs a person does not stop the next.
func (j Job) commands() [][]string {
	propose := []string{"propose", "--write", "--redact", "--home", j.Home, "--require-logs"}
	if len(j.Agents) > 0 {
		propose = append(propose, "--agent", strings.Join(j.Agents, ","))
	}
	commands := [][]string{propose}
	if len(j.Observe) > 0 {
		// The limit bounds what an unattended run can spend.
		commands = append(commands, slices.Concat([]string{"observe"}, j.Observe, []string{"--merge", "--limit", "20", "--write", "--home", j.Home}))
	}
	return append(commands, []string{"sync", "--home", j.Home})
}

// Weekly spells the job for a GOOS.
func (j Job) Weekly(goos string) Schedule {
	switch goos {
	case "darwin":
		return Schedule{
			"launchd", "save this as ~/Library/LaunchAgents/sluice.weekly.plist, and run `launchctl load` on that file",
			fmt.Sprintf(launchAgent, xmlText(j.shellScript(strings.NewReplacer(`'`, `'\''`)))),
		}
	case "windows":
		return Schedule{
			"task-scheduler", "run this in PowerShell",
			"Register-ScheduledTask -TaskName sluice -Trigger (New-ScheduledTaskTrigger -Weekly -DaysOfWeek Monday -At 9:17)" +
				" -Settings (New-ScheduledTaskSettingsSet -StartWhenAvailable -AllowStartIfOnBatteries)" +
				" -Action (New-ScheduledTaskAction -Execute powershell.exe -Argument " +
				powerShellWord(`-NoProfile -WindowStyle Hidden -Command "`+j.powerShellScript()+`"`) + ")",
		}
	}
	// Cron ends the command at a bare %, and crons differ on a backslash before a
	// backslash, so empty quotes follow each.
	script := j.shellScript(strings.NewReplacer(`'`, `'\''`, `%`, `'\%'`, `\`, `\''`))
	return Schedule{"cron", "add this line with `crontab -e`", "17 9 * * 1 " + script}
}

// shellScript spells the job for sh, with escape applied between single quotes.
// Reports are dropped, since they quote sessions. Only a failure prints, which cron mails.
func (j Job) shellScript(escape *strings.Replacer) string {
	quote := func(word string) string {
		if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-,") == "" {
			return word
		}
		return "'" + escape.Replace(word) + "'"
	}
	var script strings.Builder
	for _, variable := range j.Env {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Fprintf(&script, "export %s=%s; ", name, quote(value))
	}
	fmt.Fprintf(&script, "s=0; log=%s; { date >&2; ", quote(j.Log))
	for _, args := range j.commands() {
		fmt.Fprintf(&script, "%s || s=1; ", joinWords(quote, j.Binary, args))
	}
	return script.String() + `} >/dev/null 2>>"$log" || s=1; [ $s = 0 ] || echo "sluice needs attention: see $log" >&2; exit $s`
}

func (j Job) powerShellScript() string {
	var script strings.Builder
	for _, variable := range j.Env {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Fprintf(&script, "$env:%s=%s; ", name, powerShellWord(value))
	}
	fmt.Fprintf(&script, "$s=0; $log=%s; Get-Date >>$log; ", powerShellWord(j.Log))
	for _, args := range j.commands() {
		fmt.Fprintf(&script, "& %s >$null 2>>$log; if ($LASTEXITCODE -ne 0) { $s=1 }; ", joinWords(powerShellWord, j.Binary, args))
	}
	return script.String() + "exit $s"
}

func joinWords(quote func(string) string, program string, args []string) string {
	words := []string{quote(program)}
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

const launchAgent = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key><string>sluice.weekly</string>
  <key>ProgramArguments</key><array>
    <string>/bin/sh</string><string>-c</string>
    <string>%s</string>
  </array>
  <key>StartCalendarInterval</key><dict>
    <key>Weekday</key><integer>1</integer><key>Hour</key><integer>9</integer><key>Minute</key><integer>17</integer>
  </dict>
</dict></plist>`

func xmlText(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}

// powerShellWord doubles every character that PowerShell takes for a single quote.
func powerShellWord(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}
