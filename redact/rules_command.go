package redact

import "strings"

// commandRule returns the rule for programs that take a password after an option
// whose name does not say so.
func commandRule(name, programs, option string, accept func(string) bool, secret, benign string) *rule {
	return &rule{
		name:     name,
		reason:   "An argument that is a password only to these programs.",
		keywords: strings.Split(strings.ToLower(programs), "|"),
		after:    600,
		pattern:  `(?:` + programs + `)` + option + shellWord,
		accept:   accept,
		secret:   strings.Split(secret, " || "),
		benign:   strings.Split(benign, " || "),
	}
}

// commandRules cover short options and positions. Long options, such as
// --password, are labels.
var commandRules = []*rule{
	commandRule("mysql-password", "mysql|mariadb", earlierOptions+`-p`, isOptionValue,
		"mysql -u root -p<alnum:14> orders || mysqldump -h db \\\n  -p'<password:14>' orders",
		"mysql -u root -p orders || mysql -p$DB_PASS || docker run --name mysql -p3306:3306 db || mysql -port=3306"),
	commandRule("option-password", "sshpass|mongo|docker login|podman login|registry login|az login|oc login|cf login",
		earlierOptions+`-p[ =]?`, isOptionValue,
		"sshpass -p '<password:14>' ssh ci@host || docker login -u ci -p <alnum:20> example.com",
		`sshpass -p "$PASS" ssh -p 2222 host || docker run --name mongo -p 27017:27017 db || mongo && mkdir -p data/db2`),
	commandRule("redis-password", "redis-cli|valkey-cli", earlierOptions+`(?:-a|AUTH|auth) +`, isOptionValue,
		"redis-cli -h cache -a <alnum:20> ping", "redis-cli -a $REDIS_PASSWORD ping"),
	commandRule("capital-p-password", "sqlcmd|bcp|_pub|_sub|ipmitool|unzip|zip", earlierOptions+`-P ?`, isOptionValue,
		"sqlcmd -S db -U sa -P '<password:14>'", "sqlcmd -U sa -P $SA_PASSWORD"),
	commandRule("archive-password", "7z |unrar ", `(?:[^\n|;]*? )?-p`, isOptionValue,
		"7z a -p<alnum:14> a.7z src", "7z a -p a.7z src"),
	commandRule("openssl-password", "openssl", earlierOptions+`-[kK] +`, isOptionValue,
		"openssl enc -aes-256-cbc -k <password:14> -in a", "openssl req -key a.pem"),
	commandRule("token-argument", "vault login|snyk auth|auth init|cargo login", ` +(?:-t +)?`, isToken,
		"vault login <alnum:26> || doctl auth init -t <hex:64>", "vault login -method=oidc"),
	commandRule("secret-literal", "--from-literal", `[= ]["']?[\w.-]+=`, isStrongOrOpaque,
		"kubectl create secret generic db --from-literal=dsn=<alnum:24>", "kubectl create configmap a --from-literal=region=eu-west-1"),
	commandRule("acl-password", "SETUSER|setuser", earlierOptions+`>`, isOptionValue,
		"ACL SETUSER app on ><alnum:16> ~*", "ACL SETUSER app on >password"),
	commandRule("ldap-password", "ldapsearch|ldapadd|ldapmodify|ldapwhoami|ldapdelete", earlierOptions+`-w ?`, isOptionValue,
		"ldapsearch -D cn=admin -w <password:14> -b dc=example", "ldapsearch -W -b dc=example"),
	commandRule("htpasswd-password", "htpasswd", ` +-[a-zA-Z]*b[a-zA-Z]* +(?:\S*[./]\S* +)?[\w-]+ +`, isPassword,
		"htpasswd -bc .htpasswd ci <password:14>", "htpasswd -c .htpasswd ci"),
	commandRule("user-password", "rabbitmqctl", ` +(?:add_user|change_password) +\S+ +`, isOptionValue,
		"rabbitmqctl add_user app <password:14>", "rabbitmqctl add_user guest guest"),
	commandRule("secret-argument", "secret set|put-parameter|create-secret|put-secret", earlierOptions+`(?:-b|--body|--value|--secret-string)[ =]`, isPassword,
		"gh secret set DEPLOY --body <alnum:24>", `gh secret set DEPLOY --body "$VALUE"`),
	commandRule("keychain-password", "add-generic-password|add-internet-password", earlierOptions+`-w +`, isOptionValue,
		"security add-generic-password -a ci -s db -w <password:14>", `security add-generic-password -s db -w "$PASS"`),
	commandRule("key-passphrase", "ssh-keygen", earlierOptions+`-[NP] +`, isPassword,
		"ssh-keygen -t ed25519 -N <password:14>", `ssh-keygen -N "" -f id2`),
	commandRule("slash-password", "freerdp|cmdkey|schtasks|signtool", earlierOptions+`/(?i:p|pass|rp)[: ]`, isOptionValue,
		"xfreerdp /u:ci /p:<password:14> /v:host", "cmdkey /add:host /pass:%PASS%"),
	commandRule("second-argument", "net user|wpa_passphrase|net use", ` +(?:[A-Za-z]: +)?(?:"[^"\n]+"|\S+) +(?:/user:\S+ +)?`, isStrongOrOpaque,
		`net user ci <password:14> /add || wpa_passphrase "Guest net" <password:14>`, "net user ci /domain || the net user count grew2fold"),
	commandRule("third-argument", "mosquitto_passwd|-setairportnetwork", `(?: +-\w+)*(?: +(?:"[^"\n]+"|\S+)){2} +`, isPassword,
		"mosquitto_passwd -b users ci <password:14>", "mosquitto_passwd -c users ci"),
	commandRule("storage-secret", "mc alias set|mc config host add", `(?: +\S+){3} +`, isPassword,
		"mc alias set s3 http://localhost:9000 ci <alnum:20>", "mc alias set s3 http://localhost:9000 minioadmin minioadmin"),
	{
		name:     "auth-command",
		reason:   "Redis takes a password, with or without a name, after AUTH.",
		keywords: []string{"auth "},
		after:    48,
		pattern:  `\bAUTH (?:[a-z][a-z_-]* )?["']?([^\s"'\x60]*[^\s"'\x60.,])`,
		accept:   isStrongOrOpaque,
		secret:   []string{"> AUTH default <alnum:20>"},
		benign:   []string{"AUTH failed for user2", "AUTH XOAUTH2"},
	},
	{
		name:     "typed-password",
		reason:   "A browser test types a password into a field that it has just named.",
		keywords: []string{".fill(", ".type(", "keys("},
		before:   64, after: 16,
		pattern: `(?i:passw)[^\n()]{0,40}\)*\.(?:fill|type|sendKeys|send_keys)\(["']([^"'\n]+)`,
		accept:  isPassword,
		secret:  []string{`page.getByLabel("Password").fill("<alnum:11>3")`},
		benign:  []string{`cy.get("#password").type("password123")`},
	},
	{
		name:     "login-option",
		reason:   "curl and its like take name:password after an option.",
		keywords: []string{" -u", " -a ", "-user", "--auth"},
		after:    64,
		pattern:  ` (?:-[uU] ?|-a |--(?:proxy-)?user[ =]|--auth[ =])\\?["']?(?:\w[\w.@+\\/-]*)?[:%]([^\s"'\x60]*[^\s"'\x60\\.,;)])| -u ["']?([\w-]{16,}):`,
		accept:   func(v string) bool { return isPassword(v) && (isStrongPassword(v) || len(v) >= 8 && !digits.all(v)) },
		secret:   []string{"curl -s -u admin:<password:14> localhost", "smbclient //host/a -U ci%<password:14>", "curl -u <alnum:32>: localhost"},
		benign:   []string{"docker run -u 1000:1000 app", "curl -u ci:$TOKEN localhost", "date -u +%Y-%m-%dT%H:%M:%SZ"},
	},
	{
		name:     "piped-password",
		reason:   "A password that is echoed to a program that reads one.",
		keywords: []string{"-stdin", "sudo -s", "chpasswd", "--with-token", "secret set", "secret put", "secret create", "kinit", "passphrase-fd", "cryptsetup"},
		before:   256,
		pattern:  `(?:echo(?: -n)?|printf(?: '?%s'?)?) +["']?(?:\w+:)?([^\s"'|]+)["']? *\|[^\n|]*(?:-stdin|sudo -S|chpasswd|--with-token|secret (?:set|put|create)|kinit|passphrase-fd|cryptsetup)`,
		accept:   isOptionValue,
		secret:   []string{"echo '<password:14>' | docker login -u ci --password-stdin", "echo ci:<password:14> | chpasswd"},
		benign:   []string{`echo "$TOKEN" | docker login -u ci --password-stdin`},
	},
	{
		name:     "quoted-password",
		reason:   "SQL, PowerShell and client libraries put a password after words of their own.",
		keywords: []string{"identified ", "securestring", "auth=", "auth =", "basicauth", "credential", ".login", "pass:"},
		after:    96,
		pattern: `(?i)(?:identified (?:with \w+ )?by |to-securestring (?:-string )?|` +
			`(?:auth ?= ?|basicauth|credential|\.login)\([^,()\n]+, ?)(?:'([^'\n]+)'|"([^"\n]+)")|-pass(?:in|out|word)? pass:([^\s"']+)`,
		accept: isLiteral,
		secret: []string{
			"CREATE USER app IDENTIFIED BY '<password:14>';", `get(url, auth=("ci", "<password:14>"))`,
			`ConvertTo-SecureString "<password:14>" -AsPlainText`,
		},
		benign: []string{"IDENTIFIED BY 'password'", "a row is identified by its id", "get(url, auth=(user, password))"},
	},
}

// isOptionValue is isLiteral, except for what other programs take after the same option, such as ports.
func isOptionValue(v string) bool {
	return isLiteral(v) && strings.Trim(v, digitChars+":.") != "" && !isExpression(v) && !hasAnyPrefix(v, "ort", "assword", "rotocol")
}

func isStrongOrOpaque(v string) bool { return isStrongPassword(v) || isOpaqueToken(v) }
