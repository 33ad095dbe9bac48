package contextkit

// receipt notes what was asked of a provider, and how that ended.
type receipt struct {
	Schema          string `json:"schema"`
	ID              string `json:"receipt_id"`
	Timestamp       string `json:"timestamp"`
	Provider        string `json:"provider"`
	ProviderVersion string `json:"provider_version"`
	Project         string `json:"project"`
	ProjectKey      string `json:"project_key"`
	IndexPaths
	Operation      string   `json:"operation"`
	ArtifactHash   *string  `json:"artifact_hash"`
	ProjectionHash *string  `json:"projection_hash"`
	Argv           []string `json:"argv"`
	Outcome        string   `json:"outcome"`
	Detail         string   `json:"detail"`
	BackupPath     *string  `json:"backup_path"`
	Recovery       string   `json:"recovery_status"`
}

func (p Project) newReceipt(operation string) receipt {
	return receipt{
		Schema: "context-kit/memory-provider-receipt-v1", ID: randomID(), Provider: p.Provider.name, ProviderVersion: "unknown",
		Project: p.Name, ProjectKey: p.Key, IndexPaths: p.indexPaths(), Operation: operation, Argv: []string{}, Recovery: "not-needed",
	}
}

// writeReceipt masks what the provider printed, and returns the receipt's path.
func (p Project) writeReceipt(r receipt) (string, error) {
	if err := p.Scanner.Mask(&r.Detail, &r.ProviderVersion); err != nil {
		return "", err
	}
	path, err := p.stampedPath(receiptsFolder, ".json")
	if err != nil {
		return "", err
	}
	r.Timestamp = p.timestamp()
	return path, writeJSON(path, r)
}
