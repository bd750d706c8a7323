package slack

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
)

// fileTitle includes a checksum of the message's key, because a file cannot carry metadata.
func fileTitle(m chat.Outgoing) string {
	return fmt.Sprintf("%s (%08x)", m.File.Name, crc32.ChecksumIEEE([]byte(m.Key)))
}

// upload shares a file. Nothing shows until the last of its three calls.
func (p *Platform) upload(ctx context.Context, to target, m chat.Outgoing) (chat.MessageID, error) {
	data := m.File.Content
	if len(data) == 0 {
		data = []byte("\n") // Slack refuses an empty file
	}
	var slot *sdk.GetUploadURLExternalResponse
	err := p.call(ctx, "files.getUploadURLExternal", func() (err error) {
		slot, err = p.api.GetUploadURLExternalContext(ctx, sdk.GetUploadURLExternalParameters{FileName: m.File.Name, FileSize: len(data)})
		return err
	})
	if err != nil {
		return "", err
	}
	err = p.api.UploadToURL(ctx, sdk.UploadToURLParameters{UploadURL: slot.UploadURL, Filename: m.File.Name, Reader: bytes.NewReader(data)})
	if err != nil {
		return "", classify(fmt.Errorf("slack upload: %w", err))
	}
	err = p.call(ctx, "files.completeUploadExternal", func() error {
		_, err := p.api.CompleteUploadExternalContext(ctx, sdk.CompleteUploadExternalParameters{
			Files: []sdk.FileSummary{{ID: slot.FileID, Title: fileTitle(m)}}, Channel: to.channel, ThreadTimestamp: to.thread,
		})
		return err
	})
	if err != nil {
		return "", err
	}
	return messageID(to.channel, slot.FileID), nil
}
