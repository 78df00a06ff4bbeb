version: 1
rules:                        # the first rule that matches a topic decides
  - topics: [legacy-.*]
    ignore: true
  - topics: [tmp-.*, logs-.*]
    replication-factor: 2
    min-isr: 1
  - topics: [".*"]
    replication-factor: 3
    min-isr: 2
