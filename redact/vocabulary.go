package redact

// Words that tell a value from a stand-in for one.
var (
	// placeholderWords mark a value that is made of words as a placeholder or a name.
	placeholderWords = wordsOf(`your yours my our some any example sample dummy fake mock test testing placeholder here
		insert replace change todo fixme tbd foo bar baz abc xxx xyz invalid wrong expired valid
		password passwords passwd pass pwd passphrase secret secrets token tokens key keys apikey credential credentials
		mypassword yourpassword mysecret mysecretpassword supersecret mypass testpass testpassword mytoken`)

	// defaultValues are types, states and the defaults that every tutorial prints.
	defaultValues = wordsOf(`true false yes no on off null nil none undefined empty unset set not required optional
		string str text char varchar bytes int integer number bool boolean object array value input type
		hidden masked omitted removed filtered encrypted hashed plain default unknown missing present enabled disabled
		auto prompt ask env stdin file include omit same origin read write inherit bearer basic oauth x
		admin root user username guest postgres postgresql mysql mariadb mongo redis rabbitmq minio minioadmin
		elastic neo j keycloak grafana airflow docker app db database dev development local localhost demo changeit`)

	// technicalTerms is spelled with digits or without vowels, and so looks chosen or generated.
	technicalTerms = wordsOf(`sha md argon id i d bcrypt scrypt pbkdf hmac aes gcm cbc rsa ecdsa ed x p hs rs es base utf le be
		oauth jwt jwks pkcs tls ssl mtls http https ipv v fa mfa totp saml oidc ldap ntlm scram bit bits uint int float
		python node win arm amd k s e n l a y ec auth gpt h cl error`)

	units = wordsOf(`ms s sec secs seconds m min mins minutes h hour hours d day days k kb mb gb bit bits byte bytes
		char chars character characters digit digits px x th st nd rd password factor long beta alpha rc`)

	// sentenceWords are in a message about a password, and seldom in a passphrase.
	sentenceWords = wordsOf(`a an the is are was be must should can cannot not no to of for in on at or and with from
		enter please required if it this that`)

	// fileAndHostEndings end a file's or a host's name.
	fileAndHostEndings = wordsOf(`com org net io dev ai app local internal txt md json jsonl yaml yml toml env pem crt pub key p
		go py js jsx ts tsx rs rb java kt cs php sh sql html css xml conf cfg ini log png jpg svg pdf zip gz whl tgz jar deb rpm gem metadata`)
)

// Words that say what a label names.
var (
	// attributeWords end the name of a fact about a credential: token_url, secretName.
	attributeWords = wordsOf(`id ids uuid name names file files path paths dir url uri endpoint host address addr arn ref
		type kind format algorithm alg method mode policy pattern regex rule rules length len size count limit max min
		usage budget index prefix suffix hash hashed digest checksum sha fingerprint thumbprint version field label
		placeholder hint prompt message msg error text title description header param var env expiry expires expiration
		ttl timeout at time date age enabled required stdin command cmd helper provider source store manager input
		class style icon ring alias issuer audience mint contract`)

	// variantWords end the name of a credential itself: password_prod, tokenValue.
	variantWords = wordsOf(`value val string str plain plaintext raw b base hex new old current confirm confirmation
		prod production live stage staging dev test qa local admin root primary secondary v s`)

	// secretKinds before "key" name a credential.
	secretKinds = wordsOf(`api secret access private priv account auth app application license licence master encryption
		signing subscription admin service role client shared consumer session webhook ingest write hmac jwt aes
		functions developer server integration routing preshared`)

	// otherKinds before "key" or "token" name something that is no credential.
	otherKinds = wordsOf(`cache primary foreign partition sort row range shard hash unique composite lookup index map
		object bucket s idempotency dedup dedupe deduplication public pub pubkey publickey publishable site sitekey host ssh gpg pgp project
		issue translation storage redis lock message react item restore query correlation trace commit build
		page next pagination continuation cursor cancel cancellation sync resume design tik ast jsonweb`)

	// compounds are written in one word with "pass" or "key": requirepass, apikey.
	compounds = wordsOf(`require store key ssh db master root admin user smtp mail ftp srcstore deststore
		api access secret private account auth app license preshared`)

	// linkingWords join a label to its value in a sentence.
	linkingWords = wordsOf(`is was are to as be it's its now still currently just here use using try ist lautet es est é è`)

	// continuations follow a label and keep it the sentence's subject.
	continuations = wordsOf(`for of on in at from with i we you they he she that which value should will would has must
		hex base64 encoded got changed set again too also then below de del do da du pour para für von voor`)

	// otherSubjects turn a sentence from the credential to something else.
	otherSubjects = wordsOf(`commit commits sha hash hashes hashed digest checksum fingerprint id ids uuid branch file
		request trace session version named called public pr issue ticket line revision build run job pod container image`)
)
