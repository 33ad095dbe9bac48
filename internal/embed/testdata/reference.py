"""Writes reference.json from sentence-transformers.  usage: reference.py MODEL_FOLDER > reference.json"""

import json
import sys

from sentence_transformers import SentenceTransformer

TEXTS = [
    "ok",
    "Why does the checkout page take so long to open?",
    "Don't call os.Exit(1) in parseHTTPHeader; see internal/wire/header_test.go:42 and `make lint --fix`.",
    "Überprüfe das Café-Menü, s'il vous plaît… 🙂",
    "データベースの接続を確認して。数据库连接失败了。",
    "line one\n\tline two " + "x" * 120,
    "The queue drains slowly when three workers share one lock. " * 30,
]

vectors = SentenceTransformer(sys.argv[1], device="cpu").encode(TEXTS, normalize_embeddings=True)
rows = (json.dumps({"text": text, "vector": [round(1000 * float(x)) for x in vector]}, separators=(",", ":"))
        for text, vector in zip(TEXTS, vectors))
print("[\n" + ",\n".join(rows) + "\n]")
