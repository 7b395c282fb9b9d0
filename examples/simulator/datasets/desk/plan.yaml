goal: Decide whether an alert on a laptop is an attack, with an endpoint product's own tools.
environments: [edr]
council: none
