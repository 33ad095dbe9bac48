package syncrepo

import (
	"encoding/xml"
	"fmt"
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

// Weekly spells the job for a GOOS. The paths must be absolute and on one line,
// since a scheduler has neither the user's PATH nor their SLUICE_HOME. The sync
// runs even if mining needs a person.
func Weekly(goos, binary, home string) Schedule {
	switch goos {
	case "darwin":
		return Schedule{
			"launchd", "save this as ~/Library/LaunchAgents/sluice.weekly.plist, and run `launchctl load` on that file",
			fmt.Sprintf(launchAgent, xmlText(binary), xmlText(home)),
		}
	case "windows":
		// Task Scheduler runs the two actions in turn, with no shell to quote for.
		action := func(arguments string) string {
			// A backslash before the closing quote would escape it.
			home := home + home[len(strings.TrimRight(home, `\`)):]
			return fmt.Sprintf("(New-ScheduledTaskAction -Execute %s -Argument %s)",
				powerShellWord(`"`+binary+`"`), powerShellWord(arguments+` --home "`+home+`"`))
		}
		return Schedule{
			"task-scheduler", "run this in PowerShell",
			"Register-ScheduledTask -TaskName sluice -Trigger (New-ScheduledTaskTrigger -Weekly -DaysOfWeek Monday -At 9:17)" +
				" -Settings (New-ScheduledTaskSettingsSet -StartWhenAvailable -AllowStartIfOnBatteries)" +
				" -Action " + action("propose --write --redact") + "," + action("sync"),
		}
	}
	return Schedule{
		"cron", "add this line with `crontab -e`",
		fmt.Sprintf("17 9 * * 1 %[1]s propose --write --redact --home %[2]s; %[1]s sync --home %[2]s", cronWord(binary), cronWord(home)),
	}
}

// The paths are arguments of the script, so the shell never parses them.
const launchAgent = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key><string>sluice.weekly</string>
  <key>ProgramArguments</key><array>
    <string>/bin/sh</string><string>-c</string>
    <string>"$0" propose --write --redact --home "$1"; "$0" sync --home "$1"</string>
    <string>%s</string>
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

// cronWord quotes for cron and then for sh. Cron ends the command at a bare %,
// and crons differ on a backslash before a backslash, so empty quotes follow each.
func cronWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-") == "" {
		return word
	}
	return "'" + strings.NewReplacer(`'`, `'\''`, `%`, `'\%'`, `\`, `\''`).Replace(word) + "'"
}

// powerShellWord doubles every character that PowerShell takes for a single quote.
func powerShellWord(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}
