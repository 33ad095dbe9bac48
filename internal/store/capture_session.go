package store

// CaptureSession returns the session of a capture that records id and was made on
// day (YYYY-MM-DD). One day's captures that name none are one session, so that they count once.
func CaptureSession(id, day string) string {
	if id == "" || id == "unknown" {
		return "unknown-" + day
	}
	return id
}
