package store

const withdrawalSchema = "sluice/withdrawal-v1"

// Withdrawal lists the stored turns of one session that no longer count: a later
// reading found that a program wrote them, or the person rewound past them.
type Withdrawal struct {
	// Name is the file's name within the store.
	Name       string `yaml:"-"`
	SessionID  string `yaml:"session_id"`
	Repository string `yaml:"repository"`
	// Replaces names the withdrawals that this one outdates.
	Replaces []string `yaml:"replaces,omitempty"`
	Turns    []string `yaml:"turns,flow"`
}

// Encode returns the file's name and bytes.
func (w Withdrawal) Encode() (File, error) {
	return encodeSessionFile(WithdrawalsDir, withdrawalSchema, w)
}

func parseWithdrawal(name string, data []byte) (Withdrawal, error) {
	return parseSessionFile(WithdrawalsDir, withdrawalSchema, File{name, data}, Withdrawal{Name: name})
}

func (w Withdrawal) owner() (repository, sessionID string) { return w.Repository, w.SessionID }
func (w Withdrawal) validate() error                       { return nil }

// FileName returns Name.
func (w Withdrawal) FileName() string { return w.Name }
