# S fills B; T adds up neighbours in it.
# To fuse the loops, T must be shifted.
Domain := [n] -> { S[i] : 0 <= i < n;
                   T[i] : 0 <= i < n-1 };
Read := { S[i] -> A[i]; T[i] -> B[i];
          T[i] -> B[i + 1] } * Domain;
Write := { S[i] -> B[i];
           T[i] -> C[i] } * Domain;
Schedule := { S[i] -> [0, i];
              T[i] -> [1, i] };
