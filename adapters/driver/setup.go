package driver

// Setup is what daybook init needs to know of a platform. Init has general wording for every step.
// A platform may have its own in flows/words/*/cli.yaml, under cli.init.NAME.
type Setup struct {
	// Choices are its entries in the menu of platforms.
	Choices []Choice
	// Credentials are asked for in this order.
	Credentials []Credential
	// Guide, if set, fills in the platform's own wording. apiURL is empty for the usual address.
	Guide func(apiURL string) Guide
}

// Choice is one brand of a platform.
type Choice struct {
	// Name, in lower case, is also the value of --platform.
	Name    string
	Chinese string // if the name differs
	// APIURL, if set, is written as the section's api_url.
	APIURL string
}

// Credential is a key of the platform's section.
type Credential struct {
	Key string
	// Variable makes it a secret, which is kept under that name in daybook.env.
	Variable string
	// Usage describes the flag that gives it, if it is not a secret. The flag of app_id is --app-id.
	Usage string
	// Prefix is what a valid value starts with.
	Prefix string
}

// Guide is what the instructions for creating an app refer to.
type Guide struct {
	URL    string // of the page that creates one
	Scopes string
	Events []string
}
