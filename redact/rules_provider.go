package redact

import "strings"

// provider returns the rule for keys that have one of some prefixes and then a body.
func provider(name, issuer, prefixes, body, example string) *rule {
	return &rule{
		name:     name,
		reason:   "Issued by " + issuer + ", and unknown to gitleaks in this form.",
		keywords: strings.Split(strings.ToLower(prefixes), "|"),
		gate:     startsProviderKey,
		pattern:  keyStart + `((?:` + strings.ReplaceAll(prefixes, ".", `\.`) + `)` + body + `)`,
		accept:   hasGeneratedPart,
		secret:   []string{"(" + example + ")."},
		benign:   []string{example[:strings.IndexByte(example, '<')] + strings.Repeat("x", 64)},
	}
}

// startsToken passes over a prefix that only starts or ends a short word.
func startsToken(text string, keyword span) bool {
	const shortest = 12
	return genericBytes.skip(text, keyword.end, shortest) == keyword.end+shortest
}

func startsProviderKey(text string, keyword span) bool {
	return startsToken(text, keyword) && !inBase64(text, keyword.start)
}

// hasGeneratedPart tells a key from an identifier that happens to start like one.
func hasGeneratedPart(v string) bool {
	return notPlaceholder(v) && (hasRandomRun(v, 12) || isRandom(v) && (uppers.any(v) || hexes.hasRun(v, 32)))
}

const (
	alnumBody = `[A-Za-z0-9]{20,}`
	urlBody   = `[\w-]{20,}`
	hexBody   = `[0-9a-f]{32,}`
)

// providerRules know a key by its prefix. Their lengths are loose, because
// providers change them and people paste keys short.
var providerRules = []*rule{
	provider("anthropic-key", "Anthropic", "sk-ant-", urlBody, "sk-ant-oat01-<url:95>"),
	provider("openrouter-key", "OpenRouter", "sk-or-v1-", hexBody, "sk-or-v1-<hex:64>"),
	provider("sk-key", "OpenAI and the services that copy its API", "sk-", urlBody, "sk-proj-<url:120>"),
	provider("groq-key", "Groq", "gsk_", alnumBody, "gsk_<alnum:52>"),
	provider("xai-key", "xAI", "xai-", alnumBody, "xai-<alnum:80>"),
	provider("cerebras-key", "Cerebras", "csk-", alnumBody, "csk-<alnum:48>"),
	provider("nvidia-key", "NVIDIA", "nvapi-", urlBody, "nvapi-<url:64>"),
	provider("replicate-token", "Replicate", "r8_", alnumBody, "r8_<alnum:37>"),
	provider("huggingface-token", "Hugging Face", "hf_", alnumBody, "hf_<alnum:33>7"),
	provider("together-key", "Together AI", "tgp_v1_", urlBody, "tgp_v1_<url:43>"),
	provider("fireworks-key", "Fireworks AI", "fw_", alnumBody, "fw_<alnum:24>"),
	provider("langsmith-key", "LangSmith", "lsv2_", urlBody, "lsv2_pt_<hex:32>_<hex:10>"),
	provider("pinecone-key", "Pinecone", "pcsk_", urlBody, "pcsk_<alnum:6>_<alnum:62>"),
	provider("tavily-key", "Tavily", "tvly-", urlBody, "tvly-dev-<alnum:32>"),
	provider("firecrawl-key", "Firecrawl", "fc-", hexBody, "fc-<hex:32>"),
	provider("jina-key", "Jina AI", "jina_", urlBody, "jina_<alnum:60>"),
	provider("voyage-key", "Voyage AI", "pa-", `[\w-]{43}`, "pa-<url:43>"),
	provider("e2b-key", "E2B", "e2b_", hexBody, "e2b_<hex:40>"),
	provider("trigger-key", "Trigger.dev", "tr_prod_|tr_dev_", alnumBody, "tr_prod_<alnum:24>"),
	provider("nuget-key", "NuGet", "oy2", `[A-Za-z0-9]{43}\b`, "oy2<alnum:43>"),
	provider("linear-token", "Linear", "lin_oauth_", alnumBody, "lin_oauth_<hex:64>"),
	provider("dropbox-token", "Dropbox", "sl.u.|sl.B", `[\w-]{100,}`, "sl.u.<url:140>"),
	provider("meta-token", "Meta", "EAA", `[A-Za-z0-9]{140,}`, "EAA<alnum:180>"),
	provider("docker-config", "a registry, in a login file in base64", "eyJhdXRocyI6", `[\w+/=]{40,}`, "eyJhdXRocyI6<b64:120>"),
	provider("wandb-key", "Weights & Biases", "wandb_v1_", urlBody, "wandb_v1_<alnum:77>"),
	provider("google-key", "Google", "AIza|GOCSPX-", urlBody, "GOCSPX-<url:28>"),
	provider("google-oauth-token", "Google", "ya29.|1//0|AQ.Ab", `[\w.-]{30,}\w`, "ya29.<url:120>"),
	provider("aws-session", "AWS", "IQoJb3JpZ2lu|FwoGZXIvYXdz|bedrock-api-key-", `[\w+/=]{40,}`, "IQoJb3JpZ2lu<b64:300>"),
	provider("github-fine-grained-token", "GitHub", "github_pat_", urlBody, "github_pat_<alnum:22>_<alnum:40>"),
	provider("gitlab-token", "GitLab", "glpat-|glrt-|gldt-", `[\w-]{20,}(?:\.\w{2}\.?\w{7,9})?`, "glpat-<url:40>.01.<alnum:9>"),
	provider("atlassian-token", "Atlassian", "ATATT|ATCTT|ATBB|BBDC-", `[\w=+/-]{24,}`, "ATBB<alnum:32>"),
	provider("docker-token", "Docker Hub", "dckr_pat_|dckr_oat_", urlBody, "dckr_pat_<url:27>"),
	provider("pypi-token", "PyPI", "pypi-Ag", urlBody, "pypi-AgEN<url:120>"),
	provider("circleci-token", "CircleCI", "CCIPAT_|CCIPRJ_", urlBody, "CCIPAT_<alnum:22>_<hex:40>"),
	provider("buildkite-token", "Buildkite", "bkua_|bkct_", urlBody, "bkua_<hex:40>"),
	provider("sonar-token", "SonarQube", "squ_|sqp_|sqa_", hexBody, "sqp_<hex:40>"),
	provider("sourcegraph-token", "Sourcegraph", "sgp_", urlBody, "sgp_<hex:48>"),
	provider("supabase-key", "Supabase", "sbp_|sb_secret_", urlBody, "sbp_<hex:40>"),
	provider("neon-key", "Neon", "npg_|napi_", `[A-Za-z0-9]{12,}`, "npg_<alnum:16>"),
	provider("aiven-password", "Aiven", "AVNS_", `[\w-]{16,}`, "AVNS_<alnum:19>"),
	provider("vercel-token", "Vercel", "vcp_|vck_|vca_|vci_|vercel_blob_rw_", urlBody, "vcp_<alnum:56>"),
	provider("netlify-token", "Netlify", "nfp_", alnumBody, "nfp_<alnum:36>"),
	provider("render-key", "Render", "rnd_", alnumBody, "rnd_<alnum:28>"),
	provider("cloudflare-token", "Cloudflare", "cfut_|cfat_|cfk_", alnumBody, "cfut_<alnum:48>"),
	provider("heroku-key", "Heroku", "HRKU-", urlBody, "HRKU-<url:36>"),
	provider("tailscale-key", "Tailscale", "tskey-", urlBody, "tskey-auth-<alnum:12>-<alnum:32>"),
	provider("vault-token", "Vault", "hvs.|hvr.", urlBody, "hvs.<alnum:24>"),
	provider("doppler-token", "Doppler", "dp.st.|dp.sa.|dp.ct.", `[\w.-]{30,}\w`, "dp.st.prd.<alnum:43>"),
	provider("webhook-secret", "Stripe and Svix", "whsec_", `[\w+/=]{20,}`, "whsec_<alnum:32>"),
	provider("square-secret", "Square", "sq0csp-", urlBody, "sq0csp-<url:43>"),
	provider("resend-key", "Resend", "re_", `[A-Za-z0-9]{8}_`+alnumBody, "re_<alnum:8>_<alnum:24>"),
	provider("sendgrid-key", "SendGrid", "SG.", `[\w-]{16,}\.`+urlBody, "SG.<url:20>.<url:40>"),
	provider("sentry-token", "Sentry", "sntrys_|sntryu_", `[\w+/=]{40,}`, "sntrys_<alnum:90>"),
	provider("new-relic-key", "New Relic", "NRAK-|NRII-", urlBody, "NRAK-<b32:27>"),
	provider("posthog-key", "PostHog", "phx_", alnumBody, "phx_<alnum:43>"),
	provider("notion-token", "Notion", "ntn_", alnumBody, "ntn_<alnum:44>"),
	provider("figma-token", "Figma", "figd_", urlBody, "figd_<url:40>"),
	provider("airtable-token", "Airtable", "pat", `[A-Za-z0-9]{14}\.[0-9a-f]{64}`, "pat<alnum:14>.<hex:64>"),
	provider("hubspot-token", "HubSpot", "pat-na1-|pat-eu1-", `[0-9a-f-]{36}`, "pat-na1-<hex:8>-<hex:4>-<hex:4>-<hex:4>-<hex:12>"),
	provider("apify-token", "Apify", "apify_api_", alnumBody, "apify_api_<alnum:36>"),
	provider("mapbox-secret", "Mapbox", "sk.eyJ", `[\w-]{20,}\.`+urlBody, "sk.eyJ<url:60>.<url:22>"),
	{
		name:     "sluice-token",
		reason:   "A caller's token from sluice serve.",
		keywords: []string{"sluice_"},
		pattern:  `sluice_[a-z0-9_.-]{1,64}_[A-Z2-7]{26}\b`,
		accept:   notPlaceholder,
		secret:   []string{"try sluice_editor_<b32:26> on it"},
		benign:   []string{"sluice_linux_amd64.tar.gz"},
	},
	{
		name:     "telegram-token",
		reason:   "A bot's id and secret, which often stand in a URL with no label.",
		keywords: []string{":aa"},
		pattern:  `[0-9]{8,12}:AA[\w-]{30,}`,
		accept:   hasGeneratedPart,
		secret:   []string{"https://api.telegram.org/bot<digits:10>:AA<url:33>/getMe"},
		benign:   []string{"fe80::aa12"},
	},
	{
		name:     "discord-token",
		reason:   "A bot's token is its id in base64, a time and a signature.",
		keywords: []string{".g", ".x", ".y"},
		gate:     startsToken,
		pattern:  `\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}`,
		accept:   hasGeneratedPart,
		secret:   []string{"run it with MT<alnum:24>.G<url:5>.<url:38>"},
		benign:   []string{"MicrosoftExtensionsHosting.Gather.ConfigureApplicationServicesAsync"},
	},
	{
		name:     "mailchimp-key",
		reason:   "Its suffix names a data centre.",
		keywords: []string{"-us"},
		pattern:  `\b[0-9a-f]{32}-us[0-9]{1,2}\b`,
		accept:   hasGeneratedPart,
		secret:   []string{"with <hex:32>-us21."},
		benign:   []string{"<hex:32>-us-east-1"},
	},
}

// isPrefixedKey turns down names that end in a hash or in words.
func isPrefixedKey(v string) bool {
	body := v[alnums.skipBack(v, len(v), len(v)):]
	if hexes.all(body) && len(body) == 40 || otherKinds.hasWordOf(v[:min(len(v)-len(body), 12)]) && isHashOrID(v) {
		return false
	}
	return !isPublic(v) && !strings.HasPrefix(v, "pk_") && hasRandomRun(v, 20) && notPlaceholder(v)
}

// readWebToken finds three or more dotted runs of base64 that start a JSON object.
func readWebToken(text string, keyword span) span {
	if keyword.of(text) != "eyJ" || strings.Contains(text[nameBytes.skipBack(text, keyword.start, maxWord):keyword.start], "eyJ") {
		return span{}
	}
	end, parts := keyword.start, 0
	for at := keyword.start; ; at = end + 1 {
		if strings.HasPrefix(text[at:], ".") && parts == 1 {
			at++ // An encrypted token may have no key part.
		}
		next := nameBytes.skip(text, at, maxValue)
		if next-at < 10 {
			break
		}
		if end, parts = next, parts+1; parts == 5 || !strings.HasPrefix(text[end:], ".") {
			break
		}
	}
	if parts < 3 {
		return span{}
	}
	return span{keyword.start, end}
}
