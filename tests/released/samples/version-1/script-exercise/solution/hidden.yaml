# yaml-language-server: $schema=../schemas/hidden.json
version: 1
