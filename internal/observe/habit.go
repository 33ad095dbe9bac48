package observe

func habits(Session) []Observation { return nil }
