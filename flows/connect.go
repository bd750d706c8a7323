package flows

func (f *Flows) registerConnect() {}

func (t *turn) posted() {}
