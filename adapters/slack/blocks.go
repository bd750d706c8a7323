package slack

import (
	"strings"
	"unicode/utf8"

	"daybook/bot/textutil"

	sdk "github.com/slack-go/slack"
)

func plain(text string) *sdk.TextBlockObject {
	return sdk.NewTextBlockObject(sdk.PlainTextType, text, false, false)
}

// label is plain text for a field that may be neither empty nor longer than limit.
func label(text string, limit int) *sdk.TextBlockObject {
	if blank(text) {
		return plain("…")
	}
	return plain(textutil.Clip(text, limit))
}

func richText(spans ...sdk.RichTextSectionElement) sdk.Block {
	return sdk.NewRichTextBlock("", sdk.NewRichTextSection(spans...))
}

func span(text string, style *sdk.RichTextSectionTextStyle) sdk.RichTextSectionElement {
	return sdk.NewRichTextSectionTextElement(text, style)
}

func bold() *sdk.RichTextSectionTextStyle   { return &sdk.RichTextSectionTextStyle{Bold: true} }
func italic() *sdk.RichTextSectionTextStyle { return &sdk.RichTextSectionTextStyle{Italic: true} }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// short reports whether there is text, and no more than limit characters of it.
func short(text string, limit int) bool {
	return !blank(text) && utf8.RuneCountInString(text) <= limit
}

func linkable(url string) bool {
	return len(url) <= maxURL && !strings.ContainsAny(url, " <>") && isWebURL(url)
}
