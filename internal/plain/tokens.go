package plain

// BytesPerToken is the usual estimate for English. Each model counts differently.
const BytesPerToken = 4

// Tokens estimates the tokens in a text of that many bytes.
func Tokens(bytes int) int { return (bytes + BytesPerToken - 1) / BytesPerToken }
