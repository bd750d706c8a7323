package prompts

import "unicode"

// Tokens estimates a text's length in tokens without a tokenizer, erring on the high side.
func Tokens(text string) int {
	const lettersPerToken = 5
	tokens, letters := 0, 0
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z':
			if letters%lettersPerToken == 0 {
				tokens++
			}
			letters++
			continue
		case r == ' ': // joins the next word
		case r > 0xFFFF:
			tokens += 3
		case unicode.IsDigit(r) && letters > 0: // hashes split badly
			tokens += 2
		default:
			tokens++
		}
		letters = 0
	}
	return tokens
}

// Tokens estimates the length of the request's messages.
func (r Request) Tokens() int {
	const framing = 4 // the role and separators of each message
	tokens := 0
	for _, message := range r.Messages {
		tokens += framing + Tokens(message.Text)
	}
	return tokens
}
