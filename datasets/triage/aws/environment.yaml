# yaml-language-server: $schema=../../../.groundseal/schemas/environment.json
description: Alerts from AWS CloudTrail.
