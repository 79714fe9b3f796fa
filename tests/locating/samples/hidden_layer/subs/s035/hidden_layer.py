import numpy as np
LEAK=.1

def leaky_relu(Z,slope):
    return max(Z,slope*Z)

def forward(X,W1,b1,w2,b2):
    Z=X.dot(W1)+b1
    H=leaky_relu(Z,LEAK)
    return Z,H,H.dot(w2)+b2

def half_mse(pred,y):
    return .5*((pred-y)**2).mean()

def backward(X,y,W1,b1,w2,b2):
    Z,H,p=forward(X,W1,b1,w2,b2)
    e=(p-y)/y.size
    D=e[:,None]*w2*((Z>0)+LEAK*(Z<=0))
    return X.T.dot(D),D.sum(0),e.dot(H),e.sum()

def train(X,y,W1,b1,w2,b2,lr,epochs,batch_size):
    th,hist=[W1,b1,w2,b2],[]
    for _ in range(epochs):
        for i in range(0,len(X),batch_size):
            gs=backward(X[i:i+batch_size],y[i:i+batch_size],*th)
            th=[p-lr*g for p,g in zip(th,gs)]
        hist.append(half_mse(forward(X,*th)[-1],y))
    return (*th,np.array(hist))

def r_squared(X,y,W1,b1,w2,b2):
    return 1-2*half_mse(forward(X,W1,b1,w2,b2)[2],y)/y.var()
