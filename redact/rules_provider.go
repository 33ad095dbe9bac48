package redact

import "strings"

// providerRule returns the rule for keys that have one of some prefixes and then a body.
func providerRule(name, issuer, prefixes, body, example string) *rule {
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
	providerRule("anthropic-key", "Anthropic", "sk-ant-", urlBody, "sk-ant-oat01-<url:95>"),
	providerRule("openrouter-key", "OpenRouter", "sk-or-v1-", hexBody, "sk-or-v1-<hex:64>"),
	providerRule("sk-key", "OpenAI and the services that copy its API", "sk-", urlBody, "sk-proj-<url:120>"),
	providerRule("groq-key", "Groq", "gsk_", alnumBody, "gsk_<alnum:52>"),
	providerRule("xai-key", "xAI", "xai-", alnumBody, "xai-<alnum:80>"),
	providerRule("cerebras-key", "Cerebras", "csk-", alnumBody, "csk-<alnum:48>"),
	providerRule("nvidia-key", "NVIDIA", "nvapi-", urlBody, "nvapi-<url:64>"),
	providerRule("replicate-token", "Replicate", "r8_", alnumBody, "r8_<alnum:37>"),
	providerRule("huggingface-token", "Hugging Face", "hf_", alnumBody, "hf_<alnum:33>7"),
	providerRule("together-key", "Together AI", "tgp_v1_", urlBody, "tgp_v1_<url:43>"),
	providerRule("fireworks-key", "Fireworks AI", "fw_", alnumBody, "fw_<alnum:24>"),
	providerRule("langsmith-key", "LangSmith", "lsv2_", urlBody, "lsv2_pt_<hex:32>_<hex:10>"),
	providerRule("pinecone-key", "Pinecone", "pcsk_", urlBody, "pcsk_<alnum:6>_<alnum:62>"),
	providerRule("tavily-key", "Tavily", "tvly-", urlBody, "tvly-dev-<alnum:32>"),
	providerRule("firecrawl-key", "Firecrawl", "fc-", hexBody, "fc-<hex:32>"),
	providerRule("jina-key", "Jina AI", "jina_", urlBody, "jina_<alnum:60>"),
	providerRule("voyage-key", "Voyage AI", "pa-", `[\w-]{43}`, "pa-<url:43>"),
	providerRule("e2b-key", "E2B", "e2b_", hexBody, "e2b_<hex:40>"),
	providerRule("trigger-key", "Trigger.dev", "tr_prod_|tr_dev_", alnumBody, "tr_prod_<alnum:24>"),
	providerRule("nuget-key", "NuGet", "oy2", `[A-Za-z0-9]{43}\b`, "oy2<alnum:43>"),
	providerRule("linear-token", "Linear", "lin_oauth_", alnumBody, "lin_oauth_<hex:64>"),
	providerRule("dropbox-token", "Dropbox", "sl.u.|sl.B", `[\w-]{100,}`, "sl.u.<url:140>"),
	providerRule("meta-token", "Meta", "EAA", `[A-Za-z0-9]{140,}`, "EAA<alnum:180>"),
	providerRule("docker-config", "a registry, in a login file in base64", "eyJhdXRocyI6", `[\w+/=]{40,}`, "eyJhdXRocyI6<b64:120>"),
	providerRule("wandb-key", "Weights & Biases", "wandb_v1_", urlBody, "wandb_v1_<alnum:77>"),
	providerRule("google-key", "Google", "AIza|GOCSPX-", urlBody, "GOCSPX-<url:28>"),
	providerRule("google-oauth-token", "Google", "ya29.|1//0|AQ.Ab", `[\w.-]{30,}\w`, "ya29.<url:120>"),
	providerRule("aws-session", "AWS", "IQoJb3JpZ2lu|FwoGZXIvYXdz|bedrock-api-key-", `[\w+/=]{40,}`, "IQoJb3JpZ2lu<b64:300>"),
	providerRule("github-fine-grained-token", "GitHub", "github_pat_", urlBody, "github_pat_<alnum:22>_<alnum:40>"),
	providerRule("gitlab-token", "GitLab", "glpat-|glrt-|gldt-", `[\w-]{20,}(?:\.\w{2}\.?\w{7,9})?`, "glpat-<url:40>.01.<alnum:9>"),
	providerRule("atlassian-token", "Atlassian", "ATATT|ATCTT|ATBB|BBDC-", `[\w=+/-]{24,}`, "ATBB<alnum:32>"),
	providerRule("docker-token", "Docker Hub", "dckr_pat_|dckr_oat_", urlBody, "dckr_pat_<url:27>"),
	providerRule("pypi-token", "PyPI", "pypi-Ag", urlBody, "pypi-AgEN<url:120>"),
	providerRule("circleci-token", "CircleCI", "CCIPAT_|CCIPRJ_", urlBody, "CCIPAT_<alnum:22>_<hex:40>"),
	providerRule("buildkite-token", "Buildkite", "bkua_|bkct_", urlBody, "bkua_<hex:40>"),
	providerRule("sonar-token", "SonarQube", "squ_|sqp_|sqa_", hexBody, "sqp_<hex:40>"),
	providerRule("sourcegraph-token", "Sourcegraph", "sgp_", urlBody, "sgp_<hex:48>"),
	providerRule("supabase-key", "Supabase", "sbp_|sb_secret_", urlBody, "sbp_<hex:40>"),
	providerRule("neon-key", "Neon", "npg_|napi_", `[A-Za-z0-9]{12,}`, "npg_<alnum:16>"),
	providerRule("aiven-password", "Aiven", "AVNS_", `[\w-]{16,}`, "AVNS_<alnum:19>"),
	providerRule("vercel-token", "Vercel", "vcp_|vck_|vca_|vci_|vercel_blob_rw_", urlBody, "vcp_<alnum:56>"),
	providerRule("netlify-token", "Netlify", "nfp_", alnumBody, "nfp_<alnum:36>"),
	providerRule("render-key", "Render", "rnd_", alnumBody, "rnd_<alnum:28>"),
	providerRule("cloudflare-token", "Cloudflare", "cfut_|cfat_|cfk_", alnumBody, "cfut_<alnum:48>"),
	providerRule("heroku-key", "Heroku", "HRKU-", urlBody, "HRKU-<url:36>"),
	providerRule("tailscale-key", "Tailscale", "tskey-", urlBody, "tskey-auth-<alnum:12>-<alnum:32>"),
	providerRule("vault-token", "Vault", "hvs.|hvr.", urlBody, "hvs.<alnum:24>"),
	providerRule("doppler-token", "Doppler", "dp.st.|dp.sa.|dp.ct.", `[\w.-]{30,}\w`, "dp.st.prd.<alnum:43>"),
	providerRule("webhook-secret", "Stripe and Svix", "whsec_", `[\w+/=]{20,}`, "whsec_<alnum:32>"),
	providerRule("square-secret", "Square", "sq0csp-", urlBody, "sq0csp-<url:43>"),
	providerRule("resend-key", "Resend", "re_", `[A-Za-z0-9]{8}_`+alnumBody, "re_<alnum:8>_<alnum:24>"),
	providerRule("sendgrid-key", "SendGrid", "SG.", `[\w-]{16,}\.`+urlBody, "SG.<url:20>.<url:40>"),
	providerRule("sentry-token", "Sentry", "sntrys_|sntryu_", `[\w+/=]{40,}`, "sntrys_<alnum:90>"),
	providerRule("new-relic-key", "New Relic", "NRAK-|NRII-", urlBody, "NRAK-<b32:27>"),
	providerRule("posthog-key", "PostHog", "phx_", alnumBody, "phx_<alnum:43>"),
	providerRule("notion-token", "Notion", "ntn_", alnumBody, "ntn_<alnum:44>"),
	providerRule("figma-token", "Figma", "figd_", urlBody, "figd_<url:40>"),
	providerRule("airtable-token", "Airtable", "pat", `[A-Za-z0-9]{14}\.[0-9a-f]{64}`, "pat<alnum:14>.<hex:64>"),
	providerRule("hubspot-token", "HubSpot", "pat-na1-|pat-eu1-", `[0-9a-f-]{36}`, "pat-na1-<hex:8>-<hex:4>-<hex:4>-<hex:4>-<hex:12>"),
	providerRule("apify-token", "Apify", "apify_api_", alnumBody, "apify_api_<alnum:36>"),
	providerRule("mapbox-secret", "Mapbox", "sk.eyJ", `[\w-]{20,}\.`+urlBody, "sk.eyJ<url:60>.<url:22>"),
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
