# Has an image of your own play the CGF. Its entry point is a program that keeps docs/cgf-contract.md.
#
#   SANDTABLE_CGF_IMAGE=my-cgf docker compose -f compose.yaml -f outside-cgf.yaml up -d

services:
  broker:
    environment:
      SANDTABLE_CGF: outside

  cgf-1:
    image: ${SANDTABLE_CGF_IMAGE:?name the image of your CGF}
    pull_policy: if_not_present
    command: --broker broker:7400 --name cgf
    tmpfs: [/tmp]
