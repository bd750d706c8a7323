package slack

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	sdk "github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"

	"daybook/bot/chat"
	"daybook/bot/textutil"
)

// Cards use rich_text and plain_text only. Slack reads no markup in either,
// so nothing that a person or a model wrote can link, format or ping.

// Block Kit's limits, in characters.
const (
	maxMessageBlocks = 50
	// Slack has refused messages from about 11,300 characters of blocks, though it documents no limit.
	maxMessageSize = 11_000
	maxHeader      = 150
	maxPlainText   = 3_000
	maxLabel       = 2_000
	maxButtonLabel = 75
	maxURL         = 3_000
	buttonsInARow  = 25
	maxFallback    = 200 // ours: what a notification has room for
)

// Fits implements chat.Platform.
func (p *Platform) Fits(card chat.Card) bool {
	blocks := render(card)
	return len(blocks) <= maxMessageBlocks && characters(encode(blocks)) <= maxMessageSize
}

// characters measures JSON, counting an escape as the one character that it stands for.
func characters(data []byte) int {
	count := utf8.RuneCount(data)
	for i := 0; i < len(data); i++ {
		if data[i] != '\\' {
			continue
		}
		i++
		count--
		if data[i] == 'u' {
			count -= 4
		}
	}
	return count
}

// A layout gathers blocks. Consecutive text shares one rich_text block.
type layout struct {
	blocks  []sdk.Block
	buttons int
}

func render(card chat.Card) []sdk.Block {
	var l layout
	if short(card.Title, maxHeader) {
		l.add(sdk.NewHeaderBlock(plain(card.Title)))
	} else if !blank(card.Title) {
		l.add(richText(span(card.Title, bold())))
	}
	l.smallPrint(card.Subtitle)
	for _, section := range card.Sections {
		l.section(section)
	}
	for _, note := range card.Notes {
		l.smallPrint(note)
	}
	l.actions(card.Buttons...)
	return l.blocks
}

func (l *layout) add(block sdk.Block) { l.blocks = append(l.blocks, block) }

func (l *layout) smallPrint(text string) {
	if short(text, maxLabel) {
		l.add(sdk.NewContextBlock("", plain(text)))
	} else if !blank(text) {
		l.add(richText(span(text, italic())))
	}
}

func (l *layout) section(section chat.Section) {
	var run []sdk.RichTextElement
	flush := func() {
		if len(run) > 0 {
			l.add(sdk.NewRichTextBlock("", run...))
		}
		run = nil
	}
	if !blank(section.Heading) {
		run = append(run, sdk.NewRichTextSection(span(section.Heading, bold())))
	}
	if !blank(section.Text) {
		run = append(run, sdk.NewRichTextSection(span(section.Text, nil)))
	}
	for _, item := range section.Items {
		// Only a plain section can have its button beside it.
		if line := plainLine(item); item.Button != nil && usable(*item.Button) && len(item.Links) == 0 && short(line, maxPlainText) {
			flush()
			l.add(sdk.NewSectionBlock(plain(line), nil, sdk.NewAccessory(l.button(*item.Button))))
			continue
		}
		run = appendItem(run, item)
		if item.Button != nil {
			flush()
			l.actions(*item.Button)
		}
	}
	flush()
}

// appendItem continues the list that ends run if the item's number follows on, and else starts one.
func appendItem(run []sdk.RichTextElement, item chat.Item) []sdk.RichTextElement {
	spans := itemSpans(item)
	if len(spans) == 0 {
		return run
	}
	entry := sdk.NewRichTextSection(spans...)
	style := sdk.RTEListBullet
	if item.Number > 0 {
		style = sdk.RTEListOrdered
	}
	if len(run) > 0 {
		list, ok := run[len(run)-1].(*sdk.RichTextList)
		if ok && list.Style == style && (item.Number <= 0 || item.Number == list.Offset+len(list.Elements)+1) {
			list.Elements = append(list.Elements, entry)
			return run
		}
	}
	list := sdk.NewRichTextList(style, 0, entry)
	list.Offset = max(item.Number-1, 0)
	return append(run, list)
}

func itemSpans(item chat.Item) (spans []sdk.RichTextSectionElement) {
	gap := func() string { return strings.Repeat(" ", min(len(spans), 1)) }
	add := func(text string, style *sdk.RichTextSectionTextStyle) {
		if text != "" {
			spans = append(spans, span(gap()+text, style))
		}
	}
	add(item.Lead, bold())
	add(item.Text, nil)
	add(item.Aside, italic())
	for _, link := range item.Links {
		if !linkable(link.URL) {
			add(link.Label, nil)
			continue
		}
		if len(spans) > 0 {
			spans = append(spans, span(" ", nil))
		}
		spans = append(spans, sdk.NewRichTextSectionLinkElement(link.URL, link.Label, nil))
	}
	return spans
}

func plainLine(item chat.Item) string {
	parts := []string{"", item.Lead, item.Text, item.Aside}
	if item.Number > 0 {
		parts[0] = strconv.Itoa(item.Number) + "."
	}
	return strings.Join(slices.DeleteFunc(parts, blank), " ")
}

func (l *layout) actions(buttons ...chat.Button) {
	var elements []sdk.BlockElement
	for _, button := range buttons {
		if usable(button) {
			elements = append(elements, l.button(button))
		}
	}
	for row := range slices.Chunk(elements, buttonsInARow) {
		l.add(sdk.NewActionBlock("", row...))
	}
}

func usable(b chat.Button) bool { return b.Action != chat.Action{} || linkable(b.URL) }

func (l *layout) button(b chat.Button) *sdk.ButtonBlockElement {
	l.buttons++
	button := sdk.NewButtonBlockElement("b"+strconv.Itoa(l.buttons), "", label(b.Label, maxButtonLabel))
	if b.Action == (chat.Action{}) {
		button.URL = b.URL
	} else {
		button.Value = string(encode(b.Action))
	}
	switch b.Tone {
	case chat.Active, chat.Good:
		button.Style = sdk.StylePrimary
	case chat.Warning:
		button.Style = sdk.StyleDanger
	}
	return button
}

// fallback is what a notification shows: the card's first words, escaped.
func fallback(card chat.Card) string {
	parts := []string{card.Title, card.Subtitle}
	if card.Title == "" && len(card.Sections) > 0 {
		first := card.Sections[0]
		parts = append(parts, first.Heading, first.Text)
		if len(first.Items) > 0 {
			parts = append(parts, plainLine(first.Items[0]))
		}
	}
	text := cmp.Or(strings.Join(slices.DeleteFunc(parts, blank), " · "), strings.Join(card.Notes, " · "))
	return slackutilsx.EscapeMessage(textutil.Clip(text, maxFallback))
}
