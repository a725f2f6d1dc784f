# Pulse on Kubernetes, with KubeRay 1.5.1 or later. It needs the image and the Secret described in docs/deploy.md.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: pulse
spec:
  entrypoint: python /opt/pulse/deploy/serve.py --host 0.0.0.0 --port 8710
  # There is no runtime environment: the code is in the image, and Ray's APIs show a job's variables in clear.
  # Nor is there a deadline, since the job is a service.
  backoffLimit: 1000  # Each retry is a new cluster. This is what brings Pulse back after the head is lost.
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.60.1"
    authOptions:
      mode: token
    headGroupSpec:
      rayStartParams:
        disable-usage-stats: "true"
      template:
        metadata:
          labels:
            app: pulse
            component: api
        spec:
          securityContext:
            runAsNonRoot: true
          containers:
            - name: ray-head
              image: pulse:0.1.0
              envFrom:
                - secretRef:
                    name: pulse
              resources:
                requests: {cpu: "1", memory: 4Gi}
                limits: {cpu: "2", memory: 4Gi}
    workerGroupSpecs:
      - groupName: agents
        replicas: 1
        minReplicas: 1
        maxReplicas: 1
        rayStartParams: {}
        template:
          metadata:
            labels:
              app: pulse
              component: agents
          spec:
            securityContext:
              runAsNonRoot: true
            containers:
              - name: ray-worker
                image: pulse:0.1.0
                envFrom:  # The supervisor may run here, and reads webhook URLs from its own node.
                  - secretRef:
                      name: pulse
                resources:
                  requests: {cpu: "1", memory: 2Gi}
                  limits: {cpu: "2", memory: 2Gi}
---
# The API is served by the job's driver, which runs on the head.
apiVersion: v1
kind: Service
metadata:
  name: pulse-api
spec:
  selector:
    app: pulse
    component: api
  ports:
    - name: http
      port: 8710
      targetPort: 8710
