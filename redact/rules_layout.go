package redact

import "strings"

// layoutRules find a value whose label is not right before it.
var layoutRules = []*rule{
	{
		name:     "table-column",
		reason:   "A column's title labels every cell under it.",
		keywords: labelKeywords,
		gate:     endsWord,
		readAll:  readColumn,
		secret: []string{
			" id | name | api_key\n----+------+--------\n  1 | ci   | <alnum:32>\n  2 | cd   | <hex:32>\n(2 rows)",
			"| Service | **API Key** | Notes |\n|:--|:--|:--|\n| maps | `<alnum:24>` | old |",
			"+----+--------+\n| id | passwd |\n+----+--------+\n| 1  | <alnum:10>7 |\n+----+--------+",
			"│ name │ token │\n├──────┼───────┤\n│ ci   │ <hex:40> │",
			"the export: email,password,role\na@example.com,<password:12>,admin\n\"b, c\",\"<alnum:12>4\",user",
			"user\tsecret\nci\t<alnum:20>", "name;token\r\nci;<alnum:20>\r",
			"NAME   TOKEN                      AGE\nci     <alnum:24>   3 days ago",
			"INSERT INTO users (id, password, name) VALUES (now(), '<alnum:12>1', 'a'),\n (2, '<password:12>', 'b');",
			"COPY users (id, api_key) FROM stdin;\n1\t<alnum:24>",
		},
		benign: []string{
			"| user | password_hash |\n|---|---|\n| ci | <hex:64> |", "| Token ID | name |\n|---|---|\n| <alnum:24> | ci |",
			"| plan | password | tokens |\n|---|---|---|\n| free | required | 1200000 |", "id,cache_key\n1,<hex:32>",
			"Password  string\nRetry2Times  int", "INSERT INTO users (name, password) VALUES ($1, $2);",
		},
	},
	{
		name:     "named-value",
		reason:   "In a record of a name and a value, the name is the label.",
		keywords: []string{"value", "secretstring", "default", "secrettext", "val", "content", "data", "text"},
		gate:     endsFieldName,
		read:     readNamedValue,
		secret: []string{
			`[{"keyName": "key1", "permissions": "FULL", "value": "<b64:86>=="}]`, `{"value": "<password:14>", "name": "DB_PASSWORD"}`,
			"Name: /prod/db/password\nType: String\nValue: <alnum:14>3", "- value: <hex:32>\n  name: API_TOKEN",
			"<property>\n<name>db.password</name>\n<value><password:12></value>\n</property>",
			`{"Name": "/prod/a", "Type": "SecureString", "Value": "<alnum:24>"}`, `<input type="password" id="a" value="<password:12>">`,
			"az keyvault secret set --name smtp-password --vault-name a --value <password:12>",
		},
		benign: []string{
			`[{"name": "API_TOKEN", "value": ""}, {"name": "BUILD", "value": "<alnum:24>"}]`, `{"key": "commit", "value": "<hex:40>"}`,
			"- name: REGION\n  value: useast2\n- name: DB_PASSWORD\n  valueFrom: {}", `{"name": "token_url", "value": "<alnum:24>"}`,
		},
	},
	{
		name:   "call-argument",
		reason: "A function that logs in takes a credential by its place.",
		keywords: strings.Fields(`connect login logon sign auth bind credential client password _user createuser wifi.begin
			pdo mysqli sequelize redis smtp imap ftp ldap hmac jwt crypt cipher fernet stripe openai anthropic twilio resend api(`),
		readAll: readArguments,
		secret: []string{
			`DriverManager.getConnection(url, "sa", "<password:14>");`, "new PDO($dsn, 'app', '<alnum:9>4');",
			"smtp.PlainAuth(\"\",\n\t\"ci\",\n\t\"<alnum:16>\", host)", `Client(sid, "<hex:32>")`, `hmac.new(b"<alnum:32>", body)`, `conn.simple_bind_s(dn("a", "b"), "<password:12>")`,
		},
		benign: []string{`getConnection(url, "sa", password)`, `connect("db2.internal", "orders2024")`, `client("s3", "us-east-1")`, `login("ci", "password")`},
	},
	{
		name:     "here-text",
		reason:   "A here-string or a here-document feeds a program that reads a credential.",
		keywords: []string{"<<", `@"`, "@'"},
		readAll:  readHereText,
		secret: []string{
			"gh auth login --with-token <<< <alnum:14>", "sudo -S true <<<'<password:12>'", `chpasswd <<< "ci:<password:12>"`,
			`passwd ci <<< $'<alnum:11>2\n<alnum:11>2'`, "docker login -u ci --password-stdin <<'EOF'\n<alnum:20>\nEOF",
			"cat <<EOF | gh secret set DEPLOY\n<hex:32>\nEOF", "cat > .token <<-END\n\t<alnum:24>\nEND", "$apiKey = @'\n<alnum:24>\n'@",
		},
		benign: []string{
			`docker login --password-stdin <<< "$TOKEN"`, "sudo -S true <<< $PASS2", "git show <<< <hex:40>", "<<<<<<< HEAD\nlogin2Form",
			"cat > login.py <<EOF\nimport sha256x\nEOF", "std::cout << password << line22;",
		},
	},
	{
		name:     "listed-credential",
		reason:   "A heading labels the values that are listed under it.",
		keywords: labelKeywords,
		gate:     endsWord,
		readAll:  readUnderHeading,
		secret: []string{
			"## API keys (staging)\n\n- <alnum:32>\n- <hex:32>", "Passwords\n=========\n1. <password:12>\n2. `<alnum:10>5`",
			"**Credentials**\n- staging: <password:14>\n- production: <password:14>", " api_key\n---------\n <hex:32>",
			"# Secrets\n\nbilling <alnum:32>\nmaps <hex:32>", "API KEY\n<hex:32>",
			"### Tokens\n- ci: <hex:40>\n- cd: <hex:24>", "## Tokens\n\nBoth expire in May.\n\n- [ ] <hex:64>\n- <hex:40> — staging",
			"## Tokens to rotate\n### Staging\n- <hex:40>", "TOKENS\n<hex:40>, <hex:40>",
			"<h3>API tokens</h3>\n<ul>\n<li><alnum:32></li>\n</ul>",
		},
		benign: []string{
			"## Public keys\n\n- <b64:43>=", "secrets:\n  - tls-cert-2026", "## Token fixes\n- commit: <hex:40>", "## Token fixes\n- <hex:40>",
			"passwd\npython311", "return ErrCredential\ncase !utf8.ValidString(a) || b:",
		},
	},
	{
		name:     "recovery-code",
		reason:   "Recovery codes stand in for a second factor.",
		keywords: []string{"recovery code", "recovery-code", "recovery_code", "recoverycode", "backup code", "backup_code", "backupcode", "scratch code", "recovery key", "2fa code", "emergency code", "verification codes"},
		readAll:  readRecoveryCodes,
		secret: []string{
			"my recovery codes:\n<hex:5>-<hex:5>\n<hex:5>-<hex:5>", "## Backup codes\n\n1. <digits:4> <digits:4>\n2. <digits:8>",
			"the backup codes are <digits:8>, <digits:8> and <digits:8>.",
		},
		benign: []string{"recovery codes: single-use", "backup codes are generated with argon2id", "recovery codes:\nxxxxx-xxxxx", "the backup code is in commit <hex:8>"},
	},
}

// paymentRules find card numbers and wallet phrases. Those with a stride need no label.
var paymentRules = []*rule{
	{
		name:    "card-number",
		reason:  "A payment card's number has a known issuer and a check digit.",
		stride:  minCardDigits,
		gate:    inNumber,
		readAll: readCard,
		secret: []string{
			"it declines 4539 1488 <>0343 6467, exp 12/29", "amex 3742-<>454554-00126", "visa 45391488<>03436467", "card number: <digits:16>",
			"4539\u00a01488\u00a0<>0343\u00a06467", "4539  1488  <>0343  6467", "4539.1488.<>0343.6467",
		},
		benign: []string{"use card 4242 4242 4242 4242", "order 45391488<>03436467", "4539 1488 0343 6468", "card at 0.45391488<>03436467", "card number 1234 5678 9012 3456"},
	},
	{
		name:   "wallet-phrase",
		reason: "Twelve words in a row from the BIP 39 list are a wallet's key.",
		stride: minPhraseLen,
		gate:   amongWalletWords,
		read:   readPhrase,
		secret: []string{
			"orbit velvet canyon maple tiger <>lunar ozone pepper ribbon walnut glove harbor",
			"metamask shows: Orbit, Velvet, Canyon, Maple, Tiger, <>Lunar, Ozone, Pepper, Ribbon, Walnut, Glove, Harbor",
			"1. orbit\n2. velvet\n3. canyon\n4. maple\n5. tiger\n6. <>lunar\n7. ozone\n8. pepper\n9. ribbon\n10. walnut\n11. glove\n12. harbor",
		},
		benign: []string{
			"test test test test test test test test test test test <>junk",
			"<>travel, food, music, sport, garden, health, movie, photo, <>science, nature, family, art", "tags: animal bird cat dog fish horse <>lion monkey tiger wolf zebra rabbit",
		},
	},
	{
		name:     "seed-phrase",
		reason:   "Twelve short words with no grammar, after a name for a wallet's key.",
		keywords: []string{"mnemonic", "seed", "phrase", "wallet", "recovery words"},
		read:     readLabelledPhrase,
		secret:   []string{`MNEMONIC="orbit velvet canyon mapel <>tiger lunar ozone peper ribbon walnut glove harbor"`, "seed: orbit velvet canyon maple <>tiger lunar ozone glove orbit velvet canyon harbor"},
		benign:   []string{"the seed phrase screen should never show any words until the user has confirmed that they are alone"},
	},
}
