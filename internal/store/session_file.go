package store

import "errors"

// sessionFile is a YAML file that belongs to one session in one repository.
type sessionFile interface {
	owner() (repository, sessionID string)
	validate() error
}

// encodeSessionFile returns the name and bytes of a file of the folder dir.
func encodeSessionFile[T sessionFile](dir, schema string, value T) (File, error) {
	stem, err := checkedStem(dir, value)
	if err != nil {
		return File{}, err
	}
	data, err := encodeYAML(struct {
		header `yaml:",inline"`
		Value  T `yaml:",inline"`
	}{header{schema}, value})
	return File{fileName(stem, data, ".yaml"), data}, err
}

// parseSessionFile decodes a file into value, and checks it against its name.
func parseSessionFile[T sessionFile](dir, schema string, f File, value T) (T, error) {
	doc, err := parseYAML(f.Data)
	if err == nil {
		err = decodeYAML(doc, schema, &value)
	}
	if err != nil {
		return value, err
	}
	stem, err := checkedStem(dir, value)
	if err != nil {
		return value, err
	}
	return value, checkName(f.Name, stem, f.Data)
}

func checkedStem(dir string, value sessionFile) (string, error) {
	repository, sessionID := value.owner()
	if !SafeSessionID(sessionID) {
		return "", errors.New("session_id is missing or unsafe")
	}
	return sessionStem(dir, repository, sessionID), value.validate()
}
