# SPDX-License-Identifier: GPL-2.0-only
# Boots an image that has perf and perfvet, and runs lava-test.yaml. The addresses are yours to set.
job_name: perfvet
device_type: qemu
visibility: public
priority: medium
context:
  arch: amd64
timeouts:
  job: { minutes: 30 }
  action: { minutes: 10 }

actions:
  - deploy:
      to: tmpfs
      images:
        rootfs:
          url: https://images.example.org/debian-12-perfvet.qcow2
          image_arg: -drive format=qcow2,file={rootfs}
  - boot:
      method: qemu
      media: tmpfs
      auto_login: { login_prompt: "login:", username: root }
      prompts: ["root@debian:"]
  - test:
      definitions:
        - name: perfvet
          from: git
          repository: https://git.example.org/perfvet.git
          path: recipes/lava-test.yaml
          parameters:
            PERFVET_ARGS: --require live
