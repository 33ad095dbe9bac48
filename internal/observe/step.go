package observe

// Step is what a command does, whichever tool does it. Its value is stored.
type Step string

// Phrase names the step in the imperative, and as something that was done.
func (s Step) Phrase() string { return string(s) }
