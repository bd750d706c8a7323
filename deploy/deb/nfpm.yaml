# Paths are relative to the repository's root, where `make dist` runs.
name: daybook
arch: ${ARCH}
version: ${VERSION}
section: net
priority: optional
maintainer: Daybook <daybook@example.com>
description: |
  Check-in and daily-report bot for Slack and Feishu
  Daybook drafts each person's report from their commits, reviews, meetings
  and notes, for them to confirm with one tap.
depends: [adduser, ca-certificates, git]
recommends: [openssh-client]
umask: 0o022
contents:
  - {src: "${BINARY}", dst: /usr/bin/daybook, expand: true, file_info: {mode: 0o755}}
  - {src: deploy/daybook.service, dst: /usr/lib/systemd/system/daybook.service}
  - {src: deploy/deb/daybook.yaml, dst: /etc/daybook/daybook.yaml, type: config|noreplace}
  - {src: docs, dst: /usr/share/doc/daybook/docs, type: tree}
  - {src: deploy/feishu, dst: /usr/share/doc/daybook/deploy/feishu, type: tree}
  - {src: app-manifest.yaml, dst: /usr/share/doc/daybook/app-manifest.yaml}
scripts:
  postinstall: deploy/deb/postinst
  preremove: deploy/deb/prerm
  postremove: deploy/deb/postrm
